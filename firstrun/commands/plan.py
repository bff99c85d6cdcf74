import atexit
import gc
from typing import Annotated

import typer

from firstrun import output


def command(
    pages: Annotated[
        list[str] | None,
        typer.Argument(
            help="Files, URLs, pypi:NAME or npm:NAME, each with an optional #heading. Several make a route."
        ),
    ] = None,
    as_json: output.JsonFlag = False,
) -> None:
    """Show each step that a run would take, and why every other block is left out. Nothing is run."""
    # The process is short, and collecting what its imports make, here and at its exit, would take a fifth of it.
    gc.disable()
    atexit.register(gc.freeze)
    from firstrun import plan_view, settings
    from flows.plan import plan_pages
    from pipelines import project

    context = settings.context()
    plans = [(job.targets, plan_pages(context, job.targets, job.options.plan)) for job in project.jobs(pages or [])]
    if not as_json:
        for targets, runbook in plans:
            plan_view.show(targets, runbook)
    elif len(plans) == 1:
        output.print_json(plans[0][1])
    else:
        output.print_json(
            {"plans": [{"pages": targets, **runbook.model_dump(mode="json")} for targets, runbook in plans]}
        )
