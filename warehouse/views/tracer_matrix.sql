-- Libraries by scenario: what each recorded in the newest sweep that ran it.
SELECT library, version, sweep_results.*, started
FROM sweep_results JOIN sweeps ON sweeps.id = sweep_id
QUALIFY row_number() OVER (PARTITION BY library, scenario ORDER BY started DESC) = 1
