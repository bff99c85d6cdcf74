-- The findings that stand: those that a cell of the matrix still shows.
SELECT sweep_findings.*, started
FROM sweep_findings
JOIN (SELECT DISTINCT sweep_id, unnest(finding_ids) AS id, started FROM tracer_matrix) USING (sweep_id, id)
QUALIFY row_number() OVER (PARTITION BY id ORDER BY started DESC) = 1
