"""Each module is a flow: a docstring, `run(context, ...)`, and any of `NIGHTLY`, `READS` and `CRON`."""

ARTIFACT_ROWS = 50
"""How much of a table goes into a stage's artifact in Prefect."""
