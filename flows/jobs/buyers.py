"""Look up the companies behind the sites that were run or audited, and write those with proof as a list."""

from pathlib import Path

from flows.jobs import ARTIFACT_ROWS
from models.context import Context
from models.job import Done, Skip

NIGHTLY = 70
READS = ("runs", "breaks", "audits")


def run(context: Context, *, out: Path | None = None) -> Done:
    from flows.buyers import current
    from reports import buyers as report
    from reports import exports

    listed = current(context)
    if not listed.buyers:
        raise Skip("no site has been run or audited")
    files = exports.export(report.table(listed.proven, context.home), out or context.home / "reports", "buyers")
    return Done(
        summary=" ".join([report.headline(listed), *listed.notes]),
        markdown=exports.as_markdown(report.table(listed.proven[:ARTIFACT_ROWS], context.home)),
        data={"proven": len(listed.proven), "spent_usd": listed.spent_usd, "files": files},
    )
