-- Each decision that the newest `firstrun decide --check` of its checkout found broken.
SELECT concat(folder, chr(10), id) AS key, folder AS project, 'Follow the decision: ' || title AS title, 65 AS score,
    concat('At ', version, ' it is broken in ', array_to_string(places[:3], ', '), if(len(places) > 3, ' and more.', '.')) AS evidence,
    file, ['firstrun', 'decide', '--check', '--repo', folder] AS command, checked AS seen
FROM decisions
WHERE state = 'broken'
