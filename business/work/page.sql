-- Each page whose newest verdict is a docs bug. It stays one item when a later run proves a patch for it.
WITH newest AS (
    SELECT run_id, target, account, broken, started,
        max(started) FILTER (was_broken IS NOT TRUE AND broken) OVER (PARTITION BY target, account) AS since
    FROM verdicts
    QUALIFY row_number() OVER (PARTITION BY target, account ORDER BY started DESC, run_id DESC) = 1
), found AS (
    SELECT newest.*, status = 'verified' AS proven, origin, file, line, text, error
    FROM newest
    JOIN runs ON runs.id = newest.run_id
    LEFT JOIN breaks ON breaks.run_id = newest.run_id AND breaks.first
    WHERE broken
)
SELECT concat(account, chr(10), target) AS key,
    if(proven, 'patch', 'broken_page') AS kind,
    concat(target, ' (' || account || ')') AS project,
    if(proven, 'Send the proven patch', 'Fix the broken step') || coalesce(' for ' || file || ':' || line, '') AS title,
    CASE WHEN account IS NOT NULL THEN 90 WHEN origin = 'radar' THEN 70 ELSE 80 END
        + CASE WHEN NOT proven THEN 0 WHEN account IS NOT NULL THEN 5 WHEN origin = 'radar' THEN 15 ELSE 10 END AS score,
    coalesce(split_part(text, chr(10), 1) || ' gave: ' || error, 'Run ' || run_id || ' found a docs bug.') AS evidence,
    'runs/' || run_id || '/report.md' AS file,
    -- A route's target is its pages, with a space between each two.
    if(proven, ['firstrun', 'pr', run_id],
        ['firstrun', 'run', '--fresh']
            || string_split(regexp_replace(target, ' (/|https?://|pypi:|npm:)', chr(10) || '\1', 'g'), chr(10))) AS command,
    started AS seen, since
FROM found
