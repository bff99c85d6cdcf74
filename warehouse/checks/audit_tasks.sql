SELECT audit_id, audit_tasks.id, score, effort, len(audit_tasks.commits) AS cited, audits.id AS audit
FROM audit_tasks
LEFT JOIN audits ON audits.id = audit_id
