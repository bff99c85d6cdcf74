WITH proof AS (
    FROM attempts
    WHERE purpose = 'proof'
    QUALIFY row_number() OVER (PARTITION BY run_id ORDER BY attempt DESC) = 1
)
SELECT runs.id, coalesce(proof.passed, false) AS proven, count(costs.id) AS calls
FROM runs
LEFT JOIN proof ON proof.run_id = runs.id
LEFT JOIN costs ON costs.run_id = runs.id
    AND costs.called > proof.started AND costs.called < proof.started + to_seconds(proof.seconds)
WHERE runs.status = 'verified'
GROUP BY ALL
