-- Runs and paid calls by month and account. `kind` is `customer`, `radar`, `buyers`, or `own` for the rest.
WITH used AS (
    SELECT started AS happened, origin AS job, account, tier, 1 AS ran, model_cost_usd AS usd FROM runs
    UNION ALL
    SELECT called, job_kind, account, tier, 0, usd FROM costs WHERE run_id IS NULL
), sorted AS (
    SELECT *, CASE WHEN job IN ('radar', 'buyers') THEN job WHEN account IS NULL THEN 'own' ELSE 'customer' END AS kind
    FROM used
)
SELECT date_trunc('month', happened)::DATE AS month, kind, if(kind = 'customer', account, NULL) AS account,
    arg_max(tier, happened) FILTER (kind = 'customer' AND tier IS NOT NULL) AS tier,
    sum(ran)::BIGINT AS runs, sum(usd) AS paid_calls_usd
FROM sorted
GROUP BY 1, 2, 3
