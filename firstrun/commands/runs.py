from typing import Annotated

import typer

from firstrun import output, settings

COLUMNS = ("id", "outcome", "status", "steps", "target")


def command(
    limit: Annotated[int, typer.Option(min=1, metavar="N", help="How many to list.")] = 20,
    as_json: output.JsonFlag = False,
) -> None:
    """List the latest runs, unfinished ones included."""
    from pipelines.quickstart import run_folder

    rows = list(run_folder.latest(settings.context(), limit))
    if as_json:
        output.print_json({"runs": rows})
    elif rows:
        output.print_table(COLUMNS, ([row.get(column) for column in COLUMNS] for row in rows))
    else:
        print("There is no run yet. Start one with `firstrun PAGE`.")
