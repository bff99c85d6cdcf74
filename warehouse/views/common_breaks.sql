-- The errors that break the most pages.
SELECT signature, class, count(DISTINCT target) AS pages, count(DISTINCT run_id) AS runs,
    count(DISTINCT run_id) FILTER (status = 'verified') AS fixes_proven,
    max(started) AS last_seen, arg_max(text, started) AS example
FROM breaks JOIN runs ON runs.id = breaks.run_id
GROUP BY ALL
ORDER BY pages DESC, runs DESC, signature
