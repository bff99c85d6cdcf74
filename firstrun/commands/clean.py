from typing import Annotated

import typer

from firstrun import output, settings
from models.wording import counted


def command(
    days: Annotated[
        int, typer.Option(min=0, max=36_500, metavar="N", help="Keep the files that are younger than this.")
    ] = 14,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="List the files, and remove nothing.")] = False,
    as_json: output.JsonFlag = False,
) -> None:
    """Remove the containers of killed runs, old logs and set-aside lake files. No record is touched."""
    from flows.upkeep import clean

    cleaned = clean(settings.context(), days, dry_run=dry_run)
    if as_json:
        output.print_json(vars(cleaned))
        return
    for path in cleaned.paths:
        output.say(str(path))
    files = f"{counted(len(cleaned.paths), 'old item')} ({cleaned.bytes:,} bytes)"
    print(f"Would remove {files}." if dry_run else f"Removed {files} and {counted(cleaned.containers, 'container')}.")
