from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from firstrun import output, settings

group = typer.Typer(help="Ingest traces, hold them against the meter, and check tracers.", rich_markup_mode=None)

From = Annotated[str | None, Option("--from", metavar="WHEN", help="A day or an ISO time, in UTC unless it says.")]
To = Annotated[str | None, Option("--to", metavar="WHEN", help="The end. A bare day is included.")]


@group.command()
def ingest(
    paths: Annotated[list[Path] | None, Argument(help="Span files or folders. With none, neatlogs is read.")] = None,
    start: From = None,
    end: To = None,
    as_json: output.JsonFlag = False,
) -> None:
    """Load OTLP JSON and neatlogs span files, or what is new in neatlogs."""
    from firstrun import traces_view
    from flows import traces

    done = traces.take_in(settings.context(), paths or [], traces.window(start, end), api=not paths)
    traces_view.say(as_json, vars(done), *done.lines)
    raise typer.Exit(1 if done.problems else 0)


@group.command()
def reconcile(
    run: Annotated[str | None, Argument(help="A run's id, a prefix of one, or last. Default: every paid run.")] = None,
    start: From = None,
    end: To = None,
    as_json: output.JsonFlag = False,
) -> None:
    """Set the meter beside the traces run by run, and explain each difference."""
    from firstrun import traces_view
    from flows import traces

    runs = traces.reconcile(settings.context(), run, traces.window(start, end))
    traces_view.reconciled(runs, as_json)
    raise typer.Exit(1 if any(each.unexplained for each in runs) else 0)


@group.command()
def detect(
    name: Annotated[str | None, Argument(metavar="[ID]", help="Print only this detection's draft.")] = None,
    every: Annotated[bool, Option("--all", help="Also those that were drafted before.")] = False,
    repo: Annotated[str | None, Option(metavar="OWNER/NAME", help="The repository for the gh commands.")] = None,
    as_json: output.JsonFlag = False,
) -> None:
    """Run the detections, and print the gh command for each new issue draft."""
    from firstrun import traces_view
    from flows import traces

    traces_view.detected(traces.detect(settings.context(), name), every or bool(name), repo, as_json)
