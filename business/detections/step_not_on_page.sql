-- The trace of a first attempt holds a step that the planner did not find on the page.
WITH ran AS (
    SELECT job_id AS run_id, attributes ->> '$."firstrun.text"' AS text, started
    FROM span_records
    WHERE source = 'firstrun' AND name = 'step' AND (attributes ->> '$."firstrun.purpose"') = 'first'
), planned AS (
    SELECT run_id, unnest(texts) AS text FROM planned_steps
)
SELECT concat_ws(chr(10), target, ran.text) AS key, target AS project, 'A step that is not on the page was run' AS title,
    'The trace shows ' || split_part(ran.text, chr(10), 1) || ', which the page does not.' AS evidence,
    run_id, ran.started AS seen
FROM ran
JOIN runs ON runs.id = ran.run_id
SEMI JOIN planned_steps USING (run_id)
-- A span's text is cut at 4,000 characters, and can be compared only up to its first masked secret.
ANTI JOIN planned ON planned.run_id = ran.run_id AND (planned.text = ran.text
    OR ((length(ran.text) = 4000 OR contains(ran.text, '***')) AND starts_with(planned.text, split_part(ran.text, '***', 1))))
