"""Each module is a flow: a docstring, `run(context, ...)`, and any of `NIGHTLY`, `READS` and `CRON`."""
