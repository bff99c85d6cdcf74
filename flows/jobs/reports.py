"""Write page health, cost by day and the commonest breaks as Markdown, CSV and XLSX."""

from pathlib import Path

from flows.jobs import ARTIFACT_ROWS
from models.context import Context
from models.job import Done, Skip

NIGHTLY = 90
READS = ("runs", "attempts", "breaks", "costs")
MARTS = {"page_health": "Page health", "cost_by_day": "Cost by day", "common_breaks": "Commonest breaks"}


def run(context: Context, *, reports: Path | None = None) -> Done:
    from reports import exports
    from warehouse import schema
    from warehouse.query import has_rows, select

    if not has_rows(context.lake, "runs"):
        raise Skip("the warehouse has no run")
    folder, shown = reports or context.home / "reports", []
    folder.mkdir(parents=True, exist_ok=True)
    for view, title in MARTS.items():
        columns, rows = select(context.lake, f"FROM {view}")
        exports.export(exports.Table(title, columns, rows, schema.views()[view].about), folder, view)
        shown.append(exports.as_markdown(exports.Table(title, columns, rows[:ARTIFACT_ROWS])))
    return Done(summary=f"Wrote {', '.join(MARTS)} in {folder}.", markdown="\n".join(shown), data={"folder": folder})
