-- Each finished run with its newest receipt, newest first.
WITH receipt AS (FROM receipts QUALIFY row_number() OVER (PARTITION BY id ORDER BY ended DESC, sha256) = 1)
SELECT runs.id, target, runs.account, tag, status, outcome, started, steps_run, steps_planned,
    coalesce(if(outcome = 'docs_bug', breaks.error, NULL), runs.reason) AS why, stamp, model_usd, total_usd
FROM runs
LEFT JOIN breaks ON breaks.run_id = runs.id AND breaks.first
LEFT JOIN receipt ON receipt.id = runs.id
WHERE status IS NOT NULL AND outcome IS NOT NULL
ORDER BY started DESC, runs.id DESC
