-- The decisions in force, the broken first.
FROM decisions ORDER BY state = 'broken' DESC, folder, id
