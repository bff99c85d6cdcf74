-- Each page's last result on each day that it ran. Days are in UTC.
SELECT started::DATE AS day, target, account, arg_max(outcome, started) AS outcome, count(*) AS runs,
    arg_max(seconds_to_success, started) AS seconds_to_success
FROM runs
WHERE outcome IS NOT NULL
GROUP BY day, target, account
ORDER BY day, target, account
