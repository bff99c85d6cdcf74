-- Each verdict of a batch against the page's last verdict in an earlier batch. A page is flaky when its verdict
-- changed twice within five batches, with no edit to the page.
WITH paired AS (
    SELECT batch, target, account, run_id, started, broken, lag(broken) OVER page AS was_broken,
        broken <> lag(broken) OVER page AND fingerprint = lag(fingerprint) OVER page AS flipped
    FROM verdicts
    WHERE batch IS NOT NULL
    WINDOW page AS (PARTITION BY target, account ORDER BY started, run_id)
)
SELECT batch, target, account, run_id,
    broken AND was_broken IS NOT true AS newly_broken,
    NOT broken AND was_broken IS true AS newly_fixed,
    broken AND was_broken IS true AS still_broken,
    count(*) FILTER (flipped) OVER (PARTITION BY target, account ORDER BY started, run_id ROWS 3 PRECEDING) >= 2 AS flaky
FROM paired
