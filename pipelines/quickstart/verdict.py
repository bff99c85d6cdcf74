"""What a finished investigation means for the page."""

from collections.abc import Callable, Iterable
from typing import Any

from models.run import Break, Outcome, Precedent, RunState, Status
from models.runbook import Runbook, Step
from models.sandbox import Installed
from pipelines.quickstart.draft import Draft
from pipelines.quickstart.signature import error_of
from pipelines.quickstart.tables import cue

UnusedBuilds = Callable[[Iterable[Installed]], list[str]]
"""Given what a container holds, the `--local` packages that it lacks or took from an index."""


def nothing_to_run(runbook: Runbook) -> str | None:
    if runbook.skipped and runbook.steps and all(map(_is_idle, runbook.steps)):
        return "The page's examples are excerpts, and what is left only defines values, so nothing could be checked."
    if any(step.kind != "file" for step in runbook.steps):
        return None
    if runbook.steps:
        return "The page only saves files and runs nothing, so nothing could be checked."
    return "The page has nothing to run; `firstrun plan` shows why each block was left out."


def _is_idle(step: Step) -> bool:
    return step.kind == "code" and not step.expect and not cue("does_something").search(step.text)


def cut_short(state: RunState, reason: str) -> dict[str, Any]:
    """The fields that end a run which could not go on. A docs bug that it had found still stands."""
    ending = {"first_break": _first_break(state), "steps_run": _steps_run(state)}
    if (found := _first_break(state)) and found.class_ == "docs_bug":
        return ending | {"status": "failed", "outcome": "docs_bug", "reason": f"{found.reason} {reason}"}
    return ending | {"status": "stopped", "outcome": "inconclusive", "reason": reason}


def conclude(state: RunState, page: Draft, draft: Draft, unused_builds: UnusedBuilds) -> dict[str, Any]:
    """The fields that end `state`."""
    last = state.attempts[-1]
    works = last.passed and last.purpose == ("proof" if state.breaks else "first")
    status, outcome, reason = _judge(state, works, patched=draft.route != page.route)
    if doubt := _not_the_checkout(state, outcome, unused_builds):
        status, outcome, reason = "stopped", "inconclusive", doubt
    if works and all(
        cue("installs").search(step.text) or cue("prepares").search(step.text) for step in page.runbook.steps
    ):
        reason += " Its steps only install; nothing checks that the product runs."
    proven = state.breaks if status == "verified" else ()
    lessons = (
        Precedent(**each.model_dump(include={"signature", "class_", "text", "error"}), source="proof")
        for each in proven
    )
    return {
        "status": status,
        "outcome": outcome,
        "reason": reason,
        "steps_run": _steps_run(state),
        "first_break": _first_break(state),
        "prerequisites": draft.prerequisites,
        "precedents": (*state.precedents, *lessons),
        "seconds_to_success": round(sum(result.seconds for result in last.steps), 2) if works else None,
    }


def _not_the_checkout(state: RunState, outcome: Outcome, unused_builds: UnusedBuilds) -> str | None:
    """Why the outcome says nothing of the `--local` builds."""
    last = state.attempts[-1]
    if outcome in ("passes", "needs_prerequisite") and (unused := unused_builds(last.installed)):
        return f"The page never installed the local build of {', '.join(unused)}, so that was not checked."
    if outcome != "docs_bug" or not (bug := _first_break(state)):
        return None
    met = (each for each in state.attempts if any(step.fault and error_of(step) == bug.error for step in each.steps))
    installed = next(met, last).installed
    if released := sorted({each.name for each in installed}.intersection(unused_builds(installed))):
        return f"The page took {', '.join(released)} from an index, so the break may be that release's. {bug.reason}"
    return None


def _first_break(state: RunState) -> Break | None:
    return next((each for each in state.breaks if each.class_ == "docs_bug"), next(iter(state.breaks), None))


def _steps_run(state: RunState) -> int:
    reached = max((result.n for attempt in state.attempts for result in attempt.steps), default=0)
    return min(reached, state.steps_planned)


def _judge(state: RunState, works: bool, patched: bool) -> tuple[Status, Outcome, str]:
    if not state.breaks:
        return "passed", "passes", "Every step passed as written."
    bug, last = next((each for each in state.breaks if each.class_ == "docs_bug"), None), state.breaks[-1]
    if works and patched and bug:
        return "verified", "docs_bug", bug.reason
    if works and not bug:
        return "verified", "needs_prerequisite", "It works once its prerequisites are there."
    if bug:
        blocked = f" The fix could not be proven, since step {last.n} stops the run: {last.reason}" if patched else ""
        return "failed", "docs_bug", bug.reason + blocked
    if last.class_ == "secret":
        return "stopped", "needs_secret", last.reason
    if last.class_ == "prerequisite":
        return "failed", "inconclusive", f"{last.reason} No run with it passed, so the page is not proven to work."
    return "stopped", "inconclusive", last.reason
