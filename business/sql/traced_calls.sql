-- Every record of a run's trace that is a paid call or its root. A trace is a run's if a span in it names the run.
WITH traces AS (
    SELECT DISTINCT trace_id, attributes ->> '$."firstrun.run_id"' AS run_id FROM span_records
    WHERE (attributes ->> '$."firstrun.run_id"') IN (SELECT unnest(?))
)
SELECT run_id, span_id, parent_id, source, tracer, version, model, status, started, input_tokens, stated_input_tokens,
    output_tokens, cache_read_tokens, cache_write_tokens, cost_usd
FROM span_records JOIN traces USING (trace_id)
WHERE tracer IS NOT NULL OR parent_id IS NULL
ORDER BY started, span_id
