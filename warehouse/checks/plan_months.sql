-- Each figure is rounded to a cent by itself.
SELECT day, scenario, month, abs(mrr_usd - costs_usd - profit_usd) <= 0.03 AS adds_up,
    coalesce(abs(cash_usd - profit_usd - lag(cash_usd) OVER (PARTITION BY day, scenario ORDER BY month)) <= 0.02, true)
        AS carried
FROM plan_months
