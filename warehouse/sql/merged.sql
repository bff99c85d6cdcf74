-- Only the keys that a smaller file holds can repeat, so only those are ranked.
WITH largest AS NOT MATERIALIZED ({largest}), others AS NOT MATERIALIZED ({others})
FROM largest ANTI JOIN others ON {same_key}
UNION ALL BY NAME (
    FROM (FROM others UNION ALL BY NAME FROM largest SEMI JOIN others ON {same_key})
    QUALIFY row_number() OVER (PARTITION BY {key} ORDER BY _loaded DESC) = 1
)
