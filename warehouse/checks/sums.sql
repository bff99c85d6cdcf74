-- Each amount is rounded to 12 places as it is loaded, so a sum may be off by that much for each call.
SELECT runs.id, abs(runs.model_cost_usd - coalesce(sum(costs.usd), 0)) <= count(costs.id) * 0.000000000001 AS adds_up
FROM runs LEFT JOIN costs ON costs.run_id = runs.id
GROUP BY runs.id, runs.model_cost_usd
