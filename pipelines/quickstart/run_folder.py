"""The files of one run."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from models.context import Context
from models.errors import BadInput, FirstRunError
from models.route import Route
from models.run import RunState
from models.runbook import Runbook
from pipelines import evidence
from pipelines.text import decode

STATE, ROUTE, RUNBOOK, FIXED, PATCH = "state.json", "route.json", "runbook.json", "fixed.json", "patch.diff"


@dataclass(frozen=True)
class RunFolder:
    path: Path

    @property
    def begun(self) -> bool:
        return (self.path / STATE).exists()

    @property
    def state(self) -> RunState:
        return evidence.load(self.path / STATE, RunState)

    @property
    def route(self) -> Route | None:
        """None if the page could not be read."""
        return evidence.load(self.path / ROUTE, Route) if (self.path / ROUTE).exists() else None

    @property
    def runbook(self) -> Runbook:
        return evidence.load(self.path / RUNBOOK, Runbook) if (self.path / RUNBOOK).exists() else Runbook(steps=())

    @property
    def fixed(self) -> Route | None:
        """The route with its proven patch applied."""
        return evidence.load(self.path / FIXED, Route) if (self.path / FIXED).exists() else None

    @property
    def patch_text(self) -> str:
        return decode((self.path / PATCH).read_bytes()) if (self.path / PATCH).exists() else ""

    @property
    def followups(self) -> Path:
        """Where later findings about the run go. Its own folder is sealed by its receipt."""
        return self.path.parent.with_name("followups") / self.path.name

    def proven_fix(self) -> tuple[Route, Route]:
        """The route before and after its patch."""
        route, fixed = self.route, self.fixed
        if route is None or fixed is None or self.state.status != "verified":
            raise BadInput(f"Run {self.path.name} has no proven patch.")
        return route, fixed

    def save_plan(self, route: Route, runbook: Runbook) -> None:
        evidence.save(self.path / ROUTE, route)
        evidence.save(self.path / RUNBOOK, runbook)

    def save_fix(self, fixed: Route, patch: bytes) -> None:
        evidence.save(self.path / FIXED, fixed)
        evidence.write(self.path / PATCH, patch)


def find(context: Context, name: str) -> RunFolder:
    return RunFolder(evidence.find(context.home / "runs", name))


def latest(context: Context, limit: int) -> Iterator[dict[str, str | None]]:
    """A line for each run, newest first. A damaged run is listed as that, so that it hides no other."""
    for path in evidence.folders(context.home / "runs")[::-1][:limit]:
        try:
            state = RunFolder(path).state
        except FirstRunError:
            yield {"id": path.name, "status": "damaged"}
            continue
        steps = f"{state.steps_run}/{state.steps_planned}" if state.status else None
        ending = {"status": state.status or "unfinished", "outcome": state.outcome, "steps": steps}
        yield {"id": state.id, **ending, "target": state.target}
