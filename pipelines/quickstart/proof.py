"""The proof of a patch: apply it, plan the result, and run all of it in a new container, where a model call raises."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from models.errors import CheckFailed
from models.route import Route
from models.run import StepResult
from pipelines.proving import no_models
from pipelines.quickstart import patch
from pipelines.quickstart.draft import keeps_every_role
from pipelines.quickstart.execute import Conditions, Walk, Watcher, walking
from pipelines.quickstart.planning.plan import plan


@contextmanager
def proving(
    route: Route, diff: bytes, conditions: Conditions, environ: Mapping[str, str], watcher: Watcher | None = None
) -> Iterator[tuple[Walk, StepResult | None]]:
    """Yields the finished walk and its break, if it had one. The container lives on, for a look at that break."""
    runbook = plan(patch.applied(route, diff, environ), conditions.options.plan)
    if not keeps_every_role(plan(route, conditions.options.plan).steps, runbook.steps):
        raise CheckFailed("The patched page has lost a step, or changed what a step must do.")
    with walking(conditions, "proof", watcher) as walk:
        with no_models():
            broke = walk.go(runbook)
        yield walk, broke
