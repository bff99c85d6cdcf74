from pathlib import Path
from typing import Annotated

import typer

from firstrun import output, settings
from firstrun.parameters import Run


def command(
    run: Run = "last",
    html: Annotated[bool, typer.Option("--html", help="Write one HTML file that needs no other.")] = False,
    out: Annotated[
        Path | None, typer.Option(metavar="PATH", help="The file or folder to write. Default: the home's reports/.")
    ] = None,
    as_json: output.JsonFlag = False,
) -> None:
    """Print a run's report as Markdown, or write it as HTML with a replay."""
    from flows import report
    from pipelines.quickstart import run_folder

    context = settings.context()
    folder = run_folder.find(context, run)
    html = html or bool(out and out.suffix.lower() in (".html", ".htm"))
    file = report.write(context, folder, out, html=html) if html or out else None
    if as_json:
        output.print_json({"id": folder.path.name, "file": file, "markdown": report.as_markdown(folder)})
    else:
        print(file or output.printable(report.as_markdown(folder)).rstrip())
