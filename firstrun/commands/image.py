from typing import Annotated

import typer

from firstrun import output, settings

group = typer.Typer(help="Build or remove the images that pages run in.", rich_markup_mode=None)


@group.command()
def build(
    tools: Annotated[list[str] | None, typer.Option("--with", metavar="TOOL", help="Also cache this tool.")] = None,
    as_json: output.JsonFlag = False,
) -> None:
    """Build the base image from Debian's packages, with no image registry."""
    from pipelines.sandbox.images import upkeep

    built = upkeep.build(settings.context(), tools or [], output.progress)
    output.answer(as_json, built, f"{built['image']} is ready in {built['engine']}.")


@group.command()
def remove(as_json: output.JsonFlag = False) -> None:
    """Remove the images that FirstRun built. The next run builds what it needs from today's packages."""
    from pipelines.sandbox.images import upkeep

    counts = upkeep.remove(settings.context(), output.progress)
    output.answer(as_json, counts, f"Images: {counts['removed']} removed, {counts['in_use']} in use.")
