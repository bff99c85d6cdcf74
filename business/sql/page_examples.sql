-- Each page's first verdict and the shape of its plan, oldest first. A page that runs nightly counts once.
SELECT target, broken, run_shapes.*
FROM verdicts JOIN run_shapes USING (run_id)
QUALIFY row_number() OVER (PARTITION BY target ORDER BY started, run_id) = 1
ORDER BY started, run_id
