-- In the last day, runs, traces or model calls failed far more often than in the two weeks before it.
WITH events AS (
    SELECT 'firstrun' AS project, 'runs' AS what, started, outcome IN ('docs_bug', 'inconclusive') AS failed
    FROM runs WHERE outcome IS NOT NULL
    UNION ALL
    SELECT coalesce(service, 'firstrun'), if(kind = 'LLM', 'model calls', 'traces'), started, status = 'error'
    FROM spans WHERE counted_in IS NULL AND (kind = 'LLM' OR (parent_id IS NULL AND source <> 'firstrun'))
), counted AS (
    SELECT project, what, max(started) FILTER (failed) AS seen,
        count(*) FILTER (recent) AS tries, count(*) FILTER (recent AND failed) AS failures,
        count(*) FILTER (NOT recent) AS earlier, count(*) FILTER (NOT recent AND failed) AS earlier_failures,
        -- Smoothed, so that a baseline with no failure has a spread.
        (earlier_failures + 1) / (earlier + 2) AS usual
    FROM (SELECT *, started > now() - INTERVAL 1 DAY AS recent FROM events WHERE started > now() - INTERVAL 15 DAYS)
    GROUP BY project, what
)
SELECT concat_ws(chr(10), project, what) AS key, project, 'Failures of ' || what || ' spiked' AS title,
    format('{} of {} failed in the last day, against {} of {} in the 14 days before.',
        failures, tries, earlier_failures, earlier) AS evidence,
    NULL AS run_id, seen
FROM counted
WHERE failures >= 5 AND earlier >= 20 AND failures >= 2 * usual * tries
    AND failures > usual * tries + 3 * sqrt(tries * usual * (1 - usual))
