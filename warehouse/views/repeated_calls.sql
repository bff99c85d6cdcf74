-- Each span whose tokens another span counts already: one call that two tracers saw, or a total of its children.
WITH calls AS MATERIALIZED (
    SELECT trace_id, span_id, parent_id, kind, tracer, model, response_id, input_tokens, started, ended,
        -- The fullest record counts, and among equals the one nearest to the wire.
        (input_tokens IS NULL)::INT * 4 + (output_tokens IS NULL)::INT * 4
            + CASE tracer WHEN 'firstrun' THEN 0 WHEN 'builtin' THEN 1 ELSE 2 END AS place,
        floor(epoch(ended))::BIGINT AS tick
    FROM span_records
    WHERE tracer IS NOT NULL
    QUALIFY row_number() OVER (PARTITION BY trace_id, span_id ORDER BY source = 'firstrun' DESC, source) = 1
), nested AS (
    SELECT a, b, a.kind IS DISTINCT FROM 'LLM' OR count(*) OVER (PARTITION BY a.trace_id, a.span_id) > 1 AS is_total
    FROM calls a JOIN calls b ON b.trace_id = a.trace_id AND b.parent_id = a.span_id AND b.span_id <> a.span_id
    WHERE a.kind IS DISTINCT FROM 'LLM' OR (a.tracer <> b.tracer
        AND coalesce(starts_with(a.model, b.model) OR starts_with(b.model, a.model), true))
), near AS (
    SELECT b, tick + unnest([-1, 0, 1]) AS tick FROM calls b
), twins AS (
    SELECT a, b FROM nested WHERE NOT is_total
    UNION ALL
    SELECT a, b FROM calls a JOIN calls b ON a.response_id = b.response_id AND a.tracer < b.tracer
    WHERE coalesce(a.started <= b.ended AND b.started <= a.ended, true)
    UNION ALL
    -- Tracers with providers of their own share no ids. One wraps the other, so it starts just before.
    SELECT a, b FROM calls a
    JOIN near ON near.tick = a.tick AND b.model = a.model AND b.input_tokens = a.input_tokens
    WHERE a.tracer <> b.tracer AND coalesce(a.response_id = b.response_id, true)
        AND epoch(b.started) - epoch(a.started) BETWEEN 0.0000005 AND 2 AND abs(epoch(a.ended) - epoch(b.ended)) < 0.25
), repeats AS (
    SELECT if((a.place, a.tracer) > (b.place, b.tracer), a, b) AS again,
        if((a.place, a.tracer) > (b.place, b.tracer), b, a) AS counted
    FROM twins
    UNION ALL
    SELECT a, b FROM nested WHERE is_total AND b.input_tokens IS NOT NULL
)
SELECT again.trace_id, again.span_id, min(counted.span_id) AS counted_in
FROM repeats
GROUP BY ALL
