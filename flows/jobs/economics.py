"""Work out costs, margins and the plan, and write the business plan, its drivers and its workbook."""

from pathlib import Path

from models.context import Context
from models.job import Done

NIGHTLY = 75
READS = ("runs", "costs")


def run(context: Context, *, out: Path | None = None) -> Done:
    from flows.economics import from_warehouse
    from reports import economics as report

    figures = from_warehouse(context)
    files = report.export(figures, out or context.home / "reports")
    return Done(
        summary=" ".join([report.headline(figures), *figures.notes]),
        markdown=report.business_plan(figures),
        data={"runs": figures.runs, "files": files},
    )
