SELECT company_id, company_findings.id, proof IS DISTINCT FROM 'proven fix' OR coalesce(status = 'verified', true) AS proven
FROM company_findings LEFT JOIN runs ON kind = 'run' AND runs.id = company_findings.id
