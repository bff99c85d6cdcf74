import sys
from typing import Annotated

import typer

from firstrun import output, settings
from models.errors import BadInput
from models.wording import counted

MAX_ROWS, MAX_TABLE_ROWS = 1_000_000, 1_000


def command(
    query: Annotated[str, typer.Argument(help="One SELECT statement, or - to read it from stdin.")],
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV.")] = False,
    as_json: output.JsonFlag = False,
) -> None:
    """Query the warehouse. `firstrun warehouse schema` lists its tables."""
    from flows import loading
    from warehouse.query import select

    if as_csv and as_json:
        raise BadInput("Give --csv or --json, not both.")
    if query == "-":
        from pipelines.text import decode

        query = decode(sys.stdin.buffer.read())
    context = settings.context()
    loading.load_or_warn(context)
    columns, rows = loading.healing(context, lambda: select(context.lake, query, max_rows=MAX_ROWS))
    rows = [tuple(_nested(cell, as_json) if isinstance(cell, list | dict) else cell for cell in row) for row in rows]
    if as_json:
        output.print_json({"rows": [dict(zip(columns, row, strict=True)) for row in rows]})
    elif as_csv:
        from reports import exports

        sys.stdout.write(exports.as_csv(columns, rows))
    else:
        output.print_table(columns, rows[:MAX_TABLE_ROWS])
        rest = f"; the first {MAX_TABLE_ROWS:,} are shown, and --csv gives all" if len(rows) > MAX_TABLE_ROWS else ""
        output.progress(counted(len(rows), "row") + rest)


def _nested(cell: object, as_json: bool) -> object:
    """A list, a struct or a map is written as JSON in a table and in CSV too."""
    return _with_text_keys(cell) if as_json else output.json_text(_with_text_keys(cell), ascii_only=False)


def _with_text_keys(value: object) -> object:
    if isinstance(value, dict):
        return {output.cell_text(key): _with_text_keys(inner) for key, inner in value.items()}
    return list(map(_with_text_keys, value)) if isinstance(value, list | tuple) else value
