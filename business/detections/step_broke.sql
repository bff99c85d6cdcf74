-- A step of the page broke, and the page is at fault. It stands until a run of the page finds otherwise.
WITH broke AS (
    SELECT target, run_id, started, file, line, text, error, signature
    FROM verdicts JOIN breaks USING (run_id)
    WHERE broken AND first
), newest AS (
    SELECT arg_max(run_id, (started, run_id)) AS run_id FROM verdicts GROUP BY target
)
SELECT concat_ws(chr(10), target, text, signature) AS key, target AS project,
    'A step breaks at ' || file || ':' || line AS title,
    split_part(text, chr(10), 1) || ' gave: ' || error AS evidence, run_id, started AS seen
FROM broke
SEMI JOIN (FROM broke SEMI JOIN newest USING (run_id)) USING (target, text, signature)
