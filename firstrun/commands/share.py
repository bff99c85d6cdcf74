from typing import Annotated

import typer

from firstrun import output, settings
from firstrun.run_flags import Run


def command(
    run: Run = "last",
    site: Annotated[str | None, typer.Option(metavar="URL", help="Print a link to this site's viewer.")] = None,
    as_json: output.JsonFlag = False,
) -> None:
    """Print a run as a code, which the viewer of any FirstRun site opens with no server."""
    from flows.report import share_code
    from pipelines.quickstart import run_folder

    context = settings.context()
    folder = run_folder.find(context, run)
    code = share_code(context, folder)
    link = site and f"{site.removesuffix('index.html').removesuffix('view.html').rstrip('/')}/view.html#{code}"
    if as_json:
        output.print_json({"id": folder.path.name, "code": code, "link": link})
    else:
        print(link or code)
