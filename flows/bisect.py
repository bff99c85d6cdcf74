"""Name the release that broke a run's page."""

from collections.abc import Callable
from datetime import UTC, datetime

from models.context import Context
from models.errors import BadInput
from models.followups import Bisect
from models.sandbox import Secret
from pipelines import evidence
from pipelines.quickstart import run_folder
from pipelines.quickstart.bisect import culprit, history
from pipelines.quickstart.bisect.probing import Prober
from pipelines.quickstart.bisect.registry import Registry
from pipelines.quickstart.execute import Conditions
from pipelines.sandbox.bench import open_bench


def bisect(
    context: Context, run: str, package: str | None, say: Callable[[str], None], secrets: tuple[Secret, ...] = ()
) -> Bisect:
    folder = run_folder.find(context, run)
    state, route = folder.state, folder.route
    if route is None or state.first_break is None or state.outcome != "docs_bug":
        raise BadInput(f"Run {state.id} found no docs bug, so there is nothing to bisect.")
    # A server may die of a later step, so the replay goes as far as the run had gone.
    reached = next(
        max(result.n for result in attempt.steps)
        for attempt in state.attempts
        if any(result.n == state.first_break.n and not result.passed for result in attempt.steps)
    )
    steps = [step for step in folder.runbook.steps if step.n <= reached]
    sandbox = state.options.sandbox.model_copy(update={"local": ()})
    options = state.options.model_copy(update={"sandbox": sandbox, "secrets": secrets})
    tools = tuple(each for each in state.prerequisites if each.kind in ("tool", "python"))
    with open_bench(context, sandbox, local_page=route.local, say=say) as bench, bench.container(tools) as resolver:
        index, now = Registry(resolver), datetime.now(UTC)
        prober = Prober(Conditions(bench, options, state.prerequisites), steps, state.first_break, index, say)
        found = culprit.find(prober, index, package, now.date(), state.first_break.error)
        if written := history.written(route, state.first_break, context.environ):
            found |= {"written": written, "ever_worked": history.ever_worked(prober, written)}
    result = Bisect(run_id=state.id, finished=datetime.now(UTC), probes=tuple(prober.probes), **found)
    evidence.save(folder.followups / "bisect.json", result)
    return result
