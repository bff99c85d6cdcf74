"""A run, finished or not: what a killed one spent is still spent."""

from collections.abc import Iterator
from pathlib import Path

from models.base import Row
from models.rows.costs import CostRow
from models.rows.runs import AttemptRow, BreakRow, PackageRow, PrecedentRow, RepairRow, RunRow, StepRow
from models.run import RunState
from pipelines import evidence

FILES = ("runs/*/state.json",)


def rows(folder: Path) -> Iterator[Row]:
    state = evidence.load(folder / "state.json", RunState)
    if not (state.status or state.attempts or state.costs):
        return  # It may yet be refused, and its folder removed.
    yield _run(state)
    yield from _attempts(state)
    yield from _findings(state)
    for cost in state.costs:
        yield CostRow.of(cost, "run", state.id, state.labels)


def _run(state: RunState) -> RunRow:
    figures = {
        "seconds": (state.finished - state.started).total_seconds() if state.finished else None,
        "steps_recovered": len({repair.n for repair in state.repairs if repair.kept}),
        "model_cost_usd": state.model_cost_usd,
        "cap_usd": state.options.cap_usd,
    }
    return RunRow.model_validate(dict(state) | dict(state.labels) | figures)


def _attempts(state: RunState) -> Iterator[Row]:
    for number, attempt in enumerate(state.attempts, 1):
        place = {"run_id": state.id, "attempt": number, "purpose": attempt.purpose}
        yield AttemptRow.model_validate(dict(attempt) | place)
        for position, step in enumerate(attempt.steps, 1):
            yield StepRow.model_validate(dict(step) | place | {"position": position, "passed": step.passed})
    for package in next((attempt.installed for attempt in reversed(state.attempts) if attempt.installed), ()):
        yield PackageRow.model_validate(dict(package, run_id=state.id))


def _findings(state: RunState) -> Iterator[Row]:
    breaks = list(state.breaks)
    if state.first_break and state.first_break not in breaks:
        breaks.append(state.first_break)
    first = breaks.index(state.first_break) + 1 if state.first_break else None
    for position, broke in enumerate(breaks, 1):
        yield BreakRow.model_validate(dict(broke, run_id=state.id, position=position, first=position == first))
    for position, repair in enumerate(state.repairs, 1):
        yield RepairRow.model_validate(dict(repair, run_id=state.id, position=position, proposed_by=repair.by))
    for precedent in state.precedents:
        yield PrecedentRow.model_validate(dict(precedent, run_id=state.id, decided=state.finished or state.started))
