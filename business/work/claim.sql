-- What an agent's last reply claims and its record does not show. An item closes when the session goes on.
SELECT concat(session_id, chr(10), kind, chr(10), subject, chr(10), text) AS key, folder AS project,
    'Settle the claim: ' || text AS title, 50 AS score,
    concat('Not proven, as ', reason, '. To settle it: ', settle) AS evidence,
    'transcripts/' || session_id || '/seal.json' AS file, ['firstrun', 'agents', 'claims', session_id] AS command,
    coalesce(happened, finished) AS seen
FROM agent_claims
JOIN agent_sessions ON agent_sessions.id = session_id
WHERE standing AND verdict = 'not_proven'
QUALIFY row_number() OVER (PARTITION BY session_id, kind, subject, text ORDER BY position DESC) = 1
