SELECT id, status, outcome, seconds,
    (status IS NULL) = (outcome IS NULL) AS ended_whole,
    outcome IS DISTINCT FROM 'passes' OR steps_run > 0 AS pass_has_steps
FROM runs
