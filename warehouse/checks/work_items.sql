SELECT id, score, evidence <> '' AND command <> '' AS complete FROM work_items
