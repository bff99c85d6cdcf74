-- What a tracing library records wrongly, where no issue of its own seems to say so.
SELECT id AS key, library AS project, 'Report to ' || library || ': ' || title AS title, 40 AS score,
    format('In {}, {} is {}, and {} {} gives {}.', scenario, field, expected, library, version, recorded) AS evidence,
    concat_ws('/', 'sweeps', sweep_id, id, 'issue.md') AS file,
    ['firstrun', 'traces', 'sweep', library, '--only', scenario] AS command, started AS seen
FROM tracer_findings
WHERE issue_url IS NULL
