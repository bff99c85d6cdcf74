-- The latest run of each page under each tag, and under each batch's id.
SELECT name AS tag, id, target, account, status, outcome, steps_recovered, model_cost_usd, seconds
FROM (SELECT unnest(list_distinct([tag, batch])) AS name, * EXCLUDE (tag) FROM runs)
QUALIFY row_number() OVER (PARTITION BY name, target, account ORDER BY started DESC, id DESC) = 1
