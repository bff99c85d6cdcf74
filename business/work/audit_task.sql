-- The tasks that stand in each repository's newest audit. One that fell below the listed 30 keeps its last wording.
WITH standing AS (SELECT repo, started, unnest(open_task_ids) AS id FROM latest_audits)
SELECT standing.id AS key, standing.repo AS project, title, 0.7 * score AS score, why AS evidence,
    'audits/' || audit_id || '/report.md' AS file, ['firstrun', 'audit-issue', audit_id] AS command,
    standing.started AS seen
FROM standing
JOIN audit_tasks USING (id)
JOIN audits ON audits.id = audit_id
WHERE revision IS NULL AND since IS NULL
QUALIFY row_number() OVER (PARTITION BY standing.id ORDER BY audits.started DESC, audit_id DESC) = 1
