SELECT id, NOT regexp_matches(concat_ws(' ', name, industry, location), '[^\s@]+@[^\s@]+\.\w+') AS no_email,
    fit = 'unknown' OR employees IS NOT NULL AS rated_on_facts
FROM companies
