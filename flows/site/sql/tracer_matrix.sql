-- What each tracing library recorded in each scenario.
FROM tracer_matrix ORDER BY app, behaviour, library
