-- Agents' claims, the unproven first and then the newest.
SELECT text, verdict, reason, settle, happened, vendor, folder
FROM agent_claims
JOIN agent_sessions ON agent_sessions.id = session_id
ORDER BY verdict = 'not_proven' DESC, happened DESC, session_id, position
LIMIT 10000
