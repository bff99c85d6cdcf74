from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from firstrun import output, settings
from models.work import Item, Mark

group = typer.Typer(rich_markup_mode=None)
Ids = Annotated[list[str], typer.Argument(metavar="ID...", help="An item's id, or the start of it.")]
SHOWN = 30


@group.callback(invoke_without_command=True)
def show(
    invoked: typer.Context,
    new: Annotated[bool, Option("--new", help="Only what this command has not shown before.")] = False,
    project: Annotated[str | None, Option(metavar="TEXT", help="Only projects whose name holds this text.")] = None,
    every: Annotated[bool, Option("--all", help="Closed, dismissed, sent and snoozed items too.")] = False,
    limit: Annotated[
        int | None, Option(min=1, metavar="N", help=f"The most to list. Default: {SHOWN} on screen.")
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="PATH", help="Export to a .md, .csv or .xlsx file, or a folder for all.")
    ] = None,
    as_json: output.JsonFlag = False,
) -> None:
    """List broken pages, unsent patches, audit tasks and detections, the most pressing first."""
    if invoked.invoked_subcommand:
        return
    from business.work_list import chosen
    from flows import loading, work
    from reports import exports
    from reports import work as report

    context = settings.context()
    whole = work.current(context)
    matching = list(chosen(whole, every=every, new=new, project=project))
    items = matching[: limit or (None if out or as_json else SHOWN)]
    files = exports.export(report.table(items, context.home), out, "work") if out else []
    if as_json:
        output.print_json({"items": _as_json(items), "files": files})
    else:
        lines = [f"Wrote {file}" for file in files] or [f"{report.as_text(item)}\n" for item in items]
        more = f" {len(matching) - len(items)} more match; raise --limit." if len(matching) > len(items) else ""
        none = "" if matching or not whole.open else " None matches."
        output.say(*lines, report.headline(whole) + more + none)
    work.note_shown(context, items)
    loading.load_or_warn(context)


@group.command()
def dismiss(ids: Ids, as_json: output.JsonFlag = False) -> None:
    """Hide items for as long as they stand."""
    _mark(ids, "dismissed", as_json)


@group.command()
def sent(ids: Ids, as_json: output.JsonFlag = False) -> None:
    """Say that a patch has been sent. Its item closes when the page passes."""
    _mark(ids, "sent", as_json)


@group.command()
def snooze(
    ids: Ids,
    days: Annotated[int, Option(min=1, max=3650, metavar="N", help="For how long.")] = 7,
    as_json: output.JsonFlag = False,
) -> None:
    """Hide items for some days."""
    _mark(ids, "snoozed", as_json, days)


@group.command()
def restore(ids: Ids, as_json: output.JsonFlag = False) -> None:
    """Undo dismiss, sent or snooze."""
    _mark(ids, None, as_json)


def _mark(ids: list[str], how: Mark | None, as_json: bool, days: int | None = None) -> None:
    from flows import work
    from reports.work import state

    items = work.mark(settings.context(), ids, how, days)
    output.answer(as_json, {"items": _as_json(items)}, *(f"{item.id} is {state(item)}: {item.title}" for item in items))


def _as_json(items: Iterable[Item]) -> list[dict[str, object]]:
    return [item.model_dump(mode="json") | {"state": item.state} for item in items]
