-- Each page's latest result, and how often it has worked.
SELECT target, account, arg_max(outcome, started) AS outcome, max(started) AS last_run,
    max(started) FILTER (outcome IN ('passes', 'needs_prerequisite')) AS last_worked,
    count(*) AS runs,
    count(*) FILTER (outcome IN ('passes', 'needs_prerequisite')) AS worked,
    count(*) FILTER (outcome = 'docs_bug') AS broken,
    arg_max(id, started) AS run_id
FROM runs
WHERE outcome IS NOT NULL
GROUP BY target, account
ORDER BY arg_max(runs.outcome, started) = 'docs_bug' DESC, target, account
