SELECT audit_id, position, commit_hash, line
FROM audit_findings
WHERE finding <> 'decision'
