-- What paid calls cost, by day, tier and model. `estimated_usd` is the part whose real charge is unknown.
SELECT called::DATE AS day, tier, service, model, count(*) AS calls,
    sum(input_tokens) AS input_tokens, sum(output_tokens) AS output_tokens,
    sum(usd) AS usd, coalesce(sum(usd) FILTER (estimated), 0) AS estimated_usd
FROM costs
GROUP BY ALL
ORDER BY day, tier, service, model
