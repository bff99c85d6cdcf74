import sys
from typing import Annotated

import typer

from firstrun import output, settings

group = typer.Typer(help="Build or remove the images that pages run in.", rich_markup_mode=None)


def _say(line: str) -> None:
    print(output.printable(line), file=sys.stderr)


@group.command()
def build(
    tools: Annotated[list[str] | None, typer.Option("--with", metavar="TOOL", help="Also cache this tool.")] = None,
    as_json: output.JsonFlag = False,
) -> None:
    """Build the base image from Debian's packages, with no image registry."""
    from pipelines.sandbox.images import upkeep

    built = upkeep.build(settings.context(), tools or [], _say)
    if as_json:
        output.print_json(built)
    else:
        print(f"{built['image']} is ready in {built['engine']}.")


@group.command()
def remove(as_json: output.JsonFlag = False) -> None:
    """Remove the images that FirstRun built. The next run builds what it needs from today's packages."""
    from pipelines.sandbox.images import upkeep

    counts = upkeep.remove(settings.context(), _say)
    if as_json:
        output.print_json(counts)
    else:
        print(f"Images: {counts['removed']} removed, {counts['in_use']} in use.")
