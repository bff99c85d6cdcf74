-- The web pages and packages that were run in the last 30 days, and whether radar ran them today.
SELECT target, bool_or(origin = 'radar' AND started::DATE = current_date) AS radar_today
FROM runs
WHERE status IS NOT NULL AND NOT starts_with(target, '/') AND started > now() - INTERVAL 30 DAY
GROUP BY target
