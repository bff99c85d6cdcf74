-- Each detection that stands. A broken step is on the list already, as its page.
SELECT id AS key, project, title, evidence,
    CASE kind WHEN 'verdict_disagrees' THEN 92 WHEN 'step_not_on_page' THEN 88 WHEN 'cap_passed' THEN 75 ELSE 65 END AS score,
    'detections/' || id || '/issue.md' AS file, ['firstrun', 'traces', 'detect', id] AS command, last_seen AS seen
FROM detections
WHERE standing AND kind <> 'step_broke'
