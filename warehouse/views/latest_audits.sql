-- Each repository's newest whole audit. One made with --at or --since is left out, as it does not see today's docs whole.
SELECT *
FROM audits
WHERE revision IS NULL AND since IS NULL
QUALIFY row_number() OVER (PARTITION BY repo_key ORDER BY started DESC, id DESC) = 1
