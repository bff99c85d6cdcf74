-- Each agent's session with its claims by verdict, and its cost at list prices. A call with no price is counted apart.
WITH claims AS (
    SELECT session_id, count(*) FILTER (verdict = 'proven') AS proven,
        count(*) FILTER (verdict = 'not_proven') AS not_proven, count(*) FILTER (verdict = 'recorded') AS recorded
    FROM agent_claims
    GROUP BY session_id
), spent AS (
    SELECT session_id, sum(usd) AS usd, count(*) FILTER (usd IS NULL) AS unpriced_calls FROM agent_costs GROUP BY session_id
)
SELECT id, vendor, folder, started, turns, steps, coalesce(proven, 0) AS proven, coalesce(not_proven, 0) AS not_proven,
    coalesce(recorded, 0) AS recorded, usd, coalesce(unpriced_calls, 0) AS unpriced_calls
FROM agent_sessions
LEFT JOIN claims ON claims.session_id = id
LEFT JOIN spent ON spent.session_id = id
