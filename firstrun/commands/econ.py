from pathlib import Path
from typing import Annotated

import typer

from firstrun import output, settings
from firstrun.parameters import usd


def command(
    costs: Annotated[Path | None, typer.Option(metavar="FILE", help="A CSV with a cost_usd column.")] = None,
    cap: Annotated[str | None, typer.Option(metavar="USD", help="What if every tier had this cap?")] = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Write the plan, drivers and workbook.")] = None,
    as_json: output.JsonFlag = False,
) -> None:
    """Show what runs cost, each tier's cap and margin, and the plan."""
    from flows import economics
    from reports import economics as report

    context, what_if = settings.context(), usd(cap, "--cap")
    figures = economics.from_file(context, costs, what_if) if costs else economics.from_warehouse(context, what_if)
    files = report.export(figures, out) if out else []
    if as_json:
        output.print_json(figures.model_dump(mode="json") | {"files": files})
        return
    output.say(report.headline(figures), *figures.notes)
    for table in report.tables(figures):
        print(f"\n{table.title}. {table.note}".rstrip())
        output.print_table(table.columns, table.rows)
    for file in files:
        output.say(f"Wrote {file}")
