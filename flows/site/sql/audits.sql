-- Each repository's newest whole audit or, where it has none, its newest of an older commit.
SELECT id, repo, url, docs_repo
FROM audits
WHERE since IS NULL
QUALIFY row_number() OVER (PARTITION BY repo_key ORDER BY revision IS NULL DESC, started DESC, id DESC) = 1
ORDER BY repo, id
