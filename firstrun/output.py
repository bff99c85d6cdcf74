"""What every command prints with."""

import json
import sys
from collections.abc import Iterable, Sequence
from datetime import date
from decimal import Decimal
from typing import TYPE_CHECKING, Annotated

import typer

from pipelines.text import UNPRINTABLE

if TYPE_CHECKING:
    from rich.console import Console

JsonFlag = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]


def printable(text: str) -> str:
    return UNPRINTABLE.sub("\ufffd", text)


def say(*lines: str) -> None:
    print(printable("\n".join(lines)), flush=True)


def progress(line: str) -> None:
    print(printable(line), file=sys.stderr, flush=True)


def answer(as_json: bool, fields: object, *lines: str) -> None:
    """What a command reports: `fields` for --json, and `lines` for a person."""
    if as_json:
        print_json(fields)
    else:
        say(*lines)


def print_json(value: object) -> None:
    print(json_text(value), flush=True)


def json_text(value: object, *, ascii_only: bool = True) -> str:
    try:
        return json.dumps(value, default=_jsonable, allow_nan=False, ensure_ascii=ascii_only)
    except ValueError:
        # JSON has no NaN or Infinity, so they are given as text.
        return json_text(json.loads(json.dumps(value, default=_jsonable), parse_constant=str), ascii_only=ascii_only)


def cell_text(cell: object) -> str:
    return "" if cell is None else str(_jsonable(cell))


def _jsonable(value: object) -> object:
    if isinstance(value, Decimal):
        return format(value, "f")
    if isinstance(value, date):
        return value.isoformat()
    return dump(mode="json") if (dump := getattr(value, "model_dump", None)) else str(value)


def console(stderr: bool = False) -> "Console":
    """A console that reads no markup, so text from a page stays text. Style with `rich.text.Text`."""
    from rich.console import Console

    screen = Console(stderr=stderr, markup=False, highlight=False, emoji=False, soft_wrap=True)
    if not screen.is_terminal:
        screen.width = 200
    return screen


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich import box
    from rich.table import Column, Table

    headers = (Column(printable(name), overflow="fold") for name in columns)
    table = Table(*headers, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in rows:
        table.add_row(*(printable(cell_text(cell)) for cell in row))
    console().print(table, soft_wrap=False)
