-- The day on which the schedule last ran each account's page to its end. A run by hand does not use up a slot.
SELECT account, target, max(started)::DATE AS day
FROM runs
WHERE origin <> 'user' AND status IS NOT NULL
GROUP BY ALL
