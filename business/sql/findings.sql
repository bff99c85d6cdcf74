-- The newest verdict on each page and the newest audit of each repository. What was since mended is no proof.
SELECT 'run' AS kind, id, target AS subject, started AS found,
    CASE WHEN outcome <> 'docs_bug' THEN NULL WHEN status = 'verified' THEN 'proven fix' ELSE 'recorded break' END AS proof,
    if(outcome = 'docs_bug', file || ':' || line, NULL) AS detail
FROM runs LEFT JOIN breaks ON run_id = id AND first
WHERE outcome IS NOT NULL
QUALIFY row_number() OVER (
    PARTITION BY target ORDER BY outcome IN ('passes', 'needs_prerequisite', 'docs_bug') DESC, started DESC, id DESC
) = 1
UNION ALL
SELECT 'audit', id, coalesce(url, repo), started, if(stale_pages > 0, 'stale docs', NULL),
    if(stale_pages > 0, stale_pages || ' of ' || pages || ' pages', NULL)
FROM latest_audits
