-- A tier whose price leaves nothing for models has a cap of zero, and `firstrun econ` says so.
SELECT day, name, over_cap, coalesce(cap_usd = 0 OR margin_at_cap >= margin_floor - 0.0001, true) AS holds_floor
FROM tier_margins JOIN economics USING (day)
