SELECT key, project, title, evidence, run_id, seen AS last_seen,
    count(*) OVER same AS occurrences, min(seen) OVER same AS first_seen
FROM (
{occurrences}
)
WINDOW same AS (PARTITION BY key)
QUALIFY row_number() OVER (PARTITION BY key ORDER BY seen DESC, run_id DESC) = 1
ORDER BY last_seen DESC, key
