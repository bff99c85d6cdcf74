WITH named AS (
    SELECT 'attempts' AS child, run_id FROM attempts
    UNION SELECT 'steps', run_id FROM steps
    UNION SELECT 'breaks', run_id FROM breaks
    UNION SELECT 'repairs', run_id FROM repairs
    UNION SELECT 'costs', run_id FROM costs WHERE run_id IS NOT NULL
)
SELECT child, run_id, runs.id IS NOT NULL AS found
FROM named LEFT JOIN runs ON runs.id = named.run_id
