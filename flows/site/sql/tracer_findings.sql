-- The faults of tracing libraries that still stand.
FROM tracer_findings ORDER BY library, title
