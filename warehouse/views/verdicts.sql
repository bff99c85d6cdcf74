-- Each run that says whether its page works, beside the page's verdict before it.
SELECT id AS run_id, target, account, batch, started, fingerprint, outcome = 'docs_bug' AS broken,
    lag(outcome = 'docs_bug') OVER (PARTITION BY target, account ORDER BY started, id) AS was_broken
FROM runs
WHERE outcome IN ('passes', 'needs_prerequisite', 'docs_bug')
