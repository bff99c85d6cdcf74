"""Bring the work list up to date, and write it as Markdown, CSV and XLSX."""

from pathlib import Path

from flows.jobs import ARTIFACT_ROWS
from models.context import Context
from models.job import Done, Skip

NIGHTLY = 80
READS = ("runs", "breaks", "audit_tasks")


def run(context: Context, *, out: Path | None = None) -> Done:
    from flows.work import current
    from reports import exports
    from reports import work as report

    work = current(context)
    if not work.items:
        raise Skip("nothing has needed work yet")
    files = exports.export(report.table(work.open, context.home), out or context.home / "reports", "work")
    return Done(
        summary=report.headline(work),
        markdown=exports.as_markdown(report.table(work.open[:ARTIFACT_ROWS], context.home)),
        data={"open": len(work.open), "files": files},
    )
