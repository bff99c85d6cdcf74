SELECT scan_id, canonical,
    least(unattended, radar_pages.breaks, read_widely, official) >= 0
        AND greatest(unattended, radar_pages.breaks, read_widely, official) <= 1 AS in_range,
    abs(priority - unattended * radar_pages.breaks * read_widely * official) < 1e-9 AS is_product,
    break_by <> 'model' OR coalesce(model_brier < plain_brier, false) AS earned
FROM radar_pages LEFT JOIN radar_scans ON id = scan_id
