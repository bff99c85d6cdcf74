"""Issue a receipt for each finished run and audit that has none."""

from models.context import Context
from models.job import Done, Skip

NIGHTLY = 50


def run(context: Context) -> Done:
    from flows.receipts import issue_all

    bulk = issue_all(context)
    if not (bulk.issued or bulk.kept or bulk.skipped):
        raise Skip("there is no run or audit")
    return Done(summary=bulk.summary, data={"issued": bulk.issued, "skipped": bulk.skipped})
