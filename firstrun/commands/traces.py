from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from firstrun import output, settings
from firstrun.parameters import usd
from models.errors import BadInput

group = typer.Typer(help="Ingest traces, hold them against the meter, and check tracers.", rich_markup_mode=None)

From = Annotated[str | None, Option("--from", metavar="WHEN", help="A day or an ISO time, in UTC unless it says.")]
To = Annotated[str | None, Option("--to", metavar="WHEN", help="The end. A bare day is included.")]
Library = Annotated[str, Argument(help="neatlogs, openllmetry, openinference or builtin, or NAME==VERSION.")]


@group.command()
def ingest(
    paths: Annotated[list[Path] | None, Argument(help="Span files or folders. With none, neatlogs is read.")] = None,
    start: From = None,
    end: To = None,
    as_json: output.JsonFlag = False,
) -> int:
    """Load OTLP JSON and neatlogs span files, or what is new in neatlogs."""
    from flows import traces

    done = traces.take_in(settings.context(), paths or [], traces.window(start, end), api=not paths)
    output.answer(as_json, vars(done), *done.lines)
    return 1 if done.problems else 0


@group.command()
def reconcile(
    run: Annotated[str | None, Argument(help="A run's id, a prefix of one, or last. Default: every paid run.")] = None,
    start: From = None,
    end: To = None,
    as_json: output.JsonFlag = False,
) -> int:
    """Set the meter beside the traces run by run, and explain each difference."""
    from firstrun import traces_view
    from flows import traces

    runs = traces.reconcile(settings.context(), run, traces.window(start, end))
    traces_view.reconciled(runs, as_json)
    return 1 if any(each.unexplained for each in runs) else 0


@group.command()
def detect(
    name: Annotated[str | None, Argument(metavar="ID", help="Print only this detection's draft.")] = None,
    every: Annotated[bool, Option("--all", help="Also those that were drafted before.")] = False,
    repo: Annotated[str | None, Option(metavar="OWNER/NAME", help="The repository for the gh commands.")] = None,
    as_json: output.JsonFlag = False,
) -> None:
    """Run the detections, and print the gh command for each new issue draft."""
    from firstrun import traces_view
    from flows import traces

    traces_view.detected(traces.detect(settings.context(), name), every or bool(name), repo, as_json)


@group.command()
def sweep(
    library: Library,
    source: Annotated[
        str | None,
        Argument(metavar="FROM", help="With --proposed: the library they were planned for, or a plan's id."),
    ] = None,
    proposed: Annotated[bool, Option("--proposed", help="Run the scenarios that `traces plan` accepted.")] = False,
    only: Annotated[list[str] | None, Option(metavar="TEXT", help="Only scenarios whose names hold this.")] = None,
    fresh: Annotated[bool, Option("--fresh", help="Install the library and the SDKs again.")] = False,
    as_json: output.JsonFlag = False,
) -> int:
    """Prove what a tracing library records against what really happened. It needs no key."""
    from firstrun import sweep_view
    from flows import loading, sweeps
    from pipelines.traces.sweep import catalog

    if source and not proposed:
        raise BadInput("Sweep one library at a time; a second name goes with --proposed.")
    context, chosen = settings.context(), catalog.library(library)
    planned = (source or chosen.name) if proposed else None
    done, folder = sweeps.sweep(context, chosen, proposed=planned, only=only or (), fresh=fresh, say=output.progress)
    sweep_view.swept(done, folder, as_json)
    loading.load_or_warn(context)
    return done.exit_code


@group.command()
def plan(
    library: Library,
    most: Annotated[int, Option("--max", min=1, max=200, metavar="N", help="The most scenarios to accept.")] = 5,
    max_cost: Annotated[str | None, Option(metavar="USD", help="The most that the plan may spend.")] = None,
    litellm: Annotated[
        bool | None, Option(help="Whether ANTHROPIC_BASE_URL is a LiteLLM proxy. Default: ask it.")
    ] = None,
    as_json: output.JsonFlag = False,
) -> int:
    """Have Claude propose scenarios from the library's source. With no key, take pairs that are not yet covered."""
    from firstrun import sweep_view
    from flows import loading, sweeps
    from pipelines.traces.sweep import catalog

    context, cap = settings.context(), usd(max_cost, "--max-cost")
    chosen = catalog.library(library)
    try:
        done = sweeps.plan(context, chosen, most, cap_usd=cap, litellm=litellm, say=output.progress)
        sweep_view.planned(done, as_json)
    finally:
        loading.load_or_warn(context)
    return 3 if done.uncovered and not done.accepted else 0
