-- Each amount is rounded to 12 places as it is loaded.
SELECT receipts.id, sha256,
    abs(total_usd - model_usd - compute_usd) <= 0.000000000002 AS adds_up,
    model_usd = coalesce(runs.model_cost_usd, audits.model_cost_usd, model_usd) AS as_metered,
    stamp <> 'Verified' OR coalesce(runs.status, 'verified') = 'verified' AS as_proven
FROM receipts
LEFT JOIN runs ON kind = 'run' AND runs.id = receipts.id
LEFT JOIN audits ON kind = 'audit' AND audits.id = receipts.id
