-- How many finished runs cost each amount.
SELECT model_cost_usd AS usd, count(*) AS runs
FROM runs
WHERE status IS NOT NULL
GROUP BY ALL
