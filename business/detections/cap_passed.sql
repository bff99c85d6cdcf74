-- A run of the last 30 days spent more than its cap.
SELECT target AS key, target AS project, 'A run passed its cost cap' AS title,
    format('Run {} spent ${:.4f} under a cap of ${:.4f}.', id, model_cost_usd::DOUBLE, cap_usd::DOUBLE) AS evidence,
    id AS run_id, started AS seen
FROM runs
WHERE model_cost_usd > cap_usd AND started > now() - INTERVAL 30 DAYS
