from typing import Annotated

import typer

from firstrun import output, settings
from firstrun.parameters import Run


def command(
    run: Run = "last",
    site: Annotated[str | None, typer.Option(metavar="URL", help="Print a link to this site's viewer.")] = None,
    as_json: output.JsonFlag = False,
) -> None:
    """Print a run as a code, which the viewer of any FirstRun site opens with no server."""
    from flows.report import share_code
    from pipelines.quickstart import run_folder
    from reports import share

    context = settings.context()
    folder = run_folder.find(context, run)
    code = share_code(context, folder)
    link = site and share.link(site, code)
    output.answer(as_json, {"id": folder.path.name, "code": code, "link": link}, link or code)
