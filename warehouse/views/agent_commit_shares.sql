-- Each repository's share of commits with a checkpoint, with an AI co-author, and with either.
SELECT repo, count(*) AS commits, avg((len(checkpoints) > 0)::INT) AS with_checkpoint,
    avg((len(ai_coauthors) > 0)::INT) AS with_ai_coauthor, avg((len(checkpoints || ai_coauthors) > 0)::INT) AS with_either
FROM agent_commits
GROUP BY repo
