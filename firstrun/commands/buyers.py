from pathlib import Path
from typing import Annotated

from typer import Option

from firstrun import output, settings
from firstrun.parameters import usd


def command(
    out: Annotated[
        Path | None, Option(metavar="PATH", help="Export to a .md, .csv or .xlsx file, or a folder for all.")
    ] = None,
    every: Annotated[bool, Option("--all", help="Companies with no proof too.")] = False,
    max_cost: Annotated[str | None, Option(metavar="USD", help="The most to spend on lookups.")] = None,
    call_cap: Annotated[str | None, Option(metavar="USD", help="The most for one lookup. Default: 0.01.")] = None,
    fresh: Annotated[bool, Option("--fresh", help="Ask and pay again for what is cached.")] = False,
    as_json: output.JsonFlag = False,
) -> None:
    """List the companies whose docs FirstRun has proof about, and how well each fits the plans."""
    from flows import buyers, loading
    from reports import buyers as report
    from reports import exports

    context = settings.context()
    budget = usd(max_cost, "--max-cost")
    cap = usd(call_cap, "--call-cap")
    listed = buyers.current(context, budget_usd=budget, call_cap_usd=cap, fresh=fresh)
    chosen = listed.buyers if every else listed.proven
    table = report.table(chosen, context.home)
    files = exports.export(table, out, "buyers") if out else []
    if as_json:
        output.print_json(listed.model_dump(mode="json") | {"buyers": chosen, "files": files})
    else:
        if chosen:
            output.print_table(report.COLUMNS[: report.ON_SCREEN], report.on_screen(table))
        output.say(report.headline(listed), *listed.notes, *(f"Wrote {file}" for file in files))
    loading.load_or_warn(context)
