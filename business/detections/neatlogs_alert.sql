-- One of neatlogs' own alert rules fired in the last 7 days.
SELECT rule_id AS key, 'neatlogs' AS project, 'Alert: ' || rule AS title,
    concat('It fired at ', strftime(fired, '%Y-%m-%d %H:%M UTC'), format(' with a count of {:g}', count),
        format(' against a threshold of {:g}', threshold), '.') AS evidence,
    NULL AS run_id, fired AS seen
FROM trace_alerts
WHERE fired > now() - INTERVAL 7 DAYS
