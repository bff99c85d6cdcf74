-- Each page's newest scheduled verdict on a tier, if it is under a day old, with the runs that found the same.
SELECT id, target, tier, status, outcome,
    list(id) OVER (PARTITION BY target, account, fingerprint, status, outcome, signature) AS alike
FROM runs LEFT JOIN (SELECT run_id, signature FROM breaks WHERE first) ON run_id = id
WHERE origin = 'schedule' AND tier IS NOT NULL AND outcome IS NOT NULL
QUALIFY row_number() OVER (PARTITION BY target, account ORDER BY started DESC, id DESC) = 1
    AND started > now() - INTERVAL 1 DAY
ORDER BY id
