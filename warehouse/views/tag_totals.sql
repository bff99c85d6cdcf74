-- What `firstrun compare` sets side by side. A page is finished when every step passed, as written or once repaired.
SELECT tag, count(*) AS pages,
    count(*) FILTER (status IN ('passed', 'verified')) AS pages_finished,
    count(*) FILTER (outcome IN ('passes', 'needs_prerequisite')) AS pages_working,
    sum(steps_recovered) AS steps_recovered,
    count(*) FILTER (status = 'verified') AS fixes_proven,
    sum(model_cost_usd) AS cost_usd,
    coalesce(sum(seconds), 0) AS seconds
FROM tagged_runs
GROUP BY tag
