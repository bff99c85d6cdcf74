-- Every span once. A call counts once too: a span that repeats one has `counted_in`, and no model, tokens or cost.
WITH best AS (
    FROM span_records
    SEMI JOIN (
        SELECT trace_id, span_id, arg_min(source, (source <> 'firstrun', source)) AS source FROM span_records GROUP BY ALL
    ) USING (trace_id, span_id, source)
)
SELECT best.* EXCLUDE (stated_input_tokens) REPLACE (
        if(counted_in IS NULL, model, NULL) AS model,
        if(counted_in IS NULL, input_tokens, NULL) AS input_tokens,
        if(counted_in IS NULL, output_tokens, NULL) AS output_tokens,
        if(counted_in IS NULL, cache_read_tokens, NULL) AS cache_read_tokens,
        if(counted_in IS NULL, cache_write_tokens, NULL) AS cache_write_tokens,
        if(counted_in IS NULL, cost_usd, NULL) AS cost_usd
    ),
    counted_in
FROM best LEFT JOIN repeated_calls USING (trace_id, span_id)
