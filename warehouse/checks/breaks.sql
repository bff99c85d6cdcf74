SELECT run_id, position, confidence
FROM breaks
