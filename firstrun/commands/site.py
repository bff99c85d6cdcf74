from pathlib import Path
from typing import Annotated

import typer

from firstrun import output, settings

Publish = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME", help="Show these private pages or audits too: a folder, file, URL, repository or *."),
]


def command(
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new folder, or one that holds an earlier site.")],
    publish: Publish = None,
    internal: Annotated[bool, typer.Option("--internal", help="Everything, for your own team's eyes only.")] = False,
    as_json: output.JsonFlag = False,
) -> None:
    """Build a static site from the warehouse. By default it holds only what is public."""
    from flows.site.build import build

    built = build(settings.context(), out, internal=internal, publish=publish or ())
    output.answer(as_json, built, built.summary)
