-- A run's verdict is not what its trace shows.
WITH own AS (
    SELECT job_id AS run_id, * FROM span_records WHERE source = 'firstrun'
), tried AS (
    -- Other output is no break where a second container shows that the value varies.
    SELECT run_id, parent_id AS span_id, attributes ->> '$."firstrun.n"' AS n,
        bool_or(status = 'ok' OR (attributes ->> '$."firstrun.fault"') IS NOT DISTINCT FROM 'output') AS passed
    FROM own
    WHERE name = 'step'
    GROUP BY ALL
), walks AS (
    SELECT run_id, span_id, bool_and(passed) AS clean FROM tried GROUP BY ALL
), shown AS (
    SELECT run_id,
        max(attributes ->> '$."firstrun.status"') FILTER (name = 'firstrun.run') AS traced,
        arg_max(coalesce(clean, false), started) FILTER (name = 'attempt') AS attempt_passed,
        arg_max(coalesce(clean AND (attributes ->> '$."firstrun.passed"') = 'true', false), started)
            FILTER (name = 'proof') AS proof_passed
    FROM own LEFT JOIN walks USING (run_id, span_id)
    GROUP BY run_id
    HAVING bool_or(name = 'firstrun.run')
), found AS (
    SELECT run_id, target, started, status, CASE
        WHEN traced <> status THEN 'its trace ended as ' || traced
        WHEN status = 'passed' AND attempt_passed IS NOT TRUE THEN 'its trace has no attempt in which every step passed'
        WHEN status = 'verified' AND proof_passed IS NOT TRUE THEN 'its trace has no proof in which every step passed'
    END AS why
    FROM runs JOIN shown ON shown.run_id = runs.id
)
SELECT concat_ws(chr(10), target, status, why) AS key, target AS project, 'A verdict disagrees with its trace' AS title,
    'Run ' || run_id || ' is ' || status || ', but ' || why || '.' AS evidence, run_id, started AS seen
FROM found
WHERE why IS NOT NULL
