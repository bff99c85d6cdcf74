from pathlib import Path
from typing import Annotated

import typer

from firstrun import output, settings
from models.context import Context
from models.errors import BadInput


def command(
    name: Annotated[str | None, typer.Argument(metavar="ID", help="A run's or audit's id. Default: last.")] = None,
    html: Annotated[bool, typer.Option("--html", help="Draw it as one HTML file.")] = False,
    out: Annotated[Path | None, typer.Option(metavar="PATH", help="Where the HTML goes. Default: its folder.")] = None,
    check: Annotated[Path | None, typer.Option(metavar="FILE", help="Check a receipt.json or its folder.")] = None,
    every: Annotated[bool, typer.Option("--all-published", help="Issue one for each finished run and audit.")] = False,
    as_json: output.JsonFlag = False,
) -> int:
    """Print, draw or check the receipt of a run or an audit."""
    if [name is not None, check is not None, every].count(True) > 1:
        raise BadInput("Give only one of: an id (or `last`), --check FILE, --all-published.")
    context, html = settings.context(), html or out is not None
    if check:
        return _check(context, check, as_json)
    if every:
        _issue_all(context, html, out, as_json)
    else:
        _show(context, "last" if name is None else name, html, out, as_json)
    return 0


def _show(context: Context, name: str, html: bool, out: Path | None, as_json: bool) -> None:
    from business.receipts import PAGE, ensure
    from flows import receipts
    from reports.receipt import as_text

    folder = receipts.find(context, name)
    receipt, place = ensure(context, folder), out or folder
    page = receipts.draw(receipt, place / PAGE if place.is_dir() or not place.suffix else place) if html else None
    if as_json:
        output.print_json(receipt.model_dump(mode="json") | ({"html": page} if page else {}))
    else:
        print(page or output.printable(as_text(receipt)).rstrip())


def _check(context: Context, path: Path, as_json: bool) -> int:
    from flows import receipts

    found = receipts.check(context, path)
    if as_json:
        output.print_json(found)
    else:
        lines = [f"{problem.file} {problem.what}." for problem in found.problems]
        if found.intact:
            copy = "So does the warehouse's copy." if found.warehouse == "matches" else "No warehouse here has a copy."
            lines.append(f"Intact: receipt {found.id} and its {found.files_checked} files match their hashes. {copy}")
        if found.added:
            lines.append(f"Added later, and not covered: {', '.join(found.added)}.")
        output.say(*lines)
    return 0 if found.intact else 1


def _issue_all(context: Context, html: bool, out: Path | None, as_json: bool) -> None:
    from flows import receipts

    bulk = receipts.issue_all(context, html=html, out=out)
    output.answer(as_json, vars(bulk), bulk.summary)
