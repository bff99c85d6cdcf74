"""A run as Markdown: its report, and the text of the pull request for its patch."""

from collections.abc import Iterator

from models.followups import Bisect
from models.run import Break, Outcome, RunState, StepResult
from models.runbook import Runbook
from models.sandbox import Prerequisite
from models.site import Logged
from models.wording import counted
from reports.markdown import render

HEADLINES: dict[Outcome, str] = {
    "passes": "Passes",
    "needs_prerequisite": "Works, with prerequisites",
    "docs_bug": "Docs bug",
    "needs_secret": "Needs a secret",
    "inconclusive": "Inconclusive",
}


def headline(state: RunState | Logged) -> str:
    if state.outcome == "docs_bug":
        return "Docs bug, with a proven fix" if state.status == "verified" else "Docs bug"
    return HEADLINES[state.outcome] if state.outcome else "Not finished"


def deciding_break(state: RunState) -> Break | None:
    """The break that the verdict is about. A run with no verdict may have got past others before it stopped."""
    stopped = state.breaks and state.outcome in ("needs_secret", "inconclusive")
    return state.breaks[-1] if stopped else state.first_break


def tally(state: RunState) -> str:
    """How much was run, which every verdict says."""
    ran = f"{state.steps_run} of {counted(state.steps_planned, 'step')} ran"
    if state.seconds_to_success is None:
        return f"{ran}."
    fixed = " once fixed" if state.outcome == "docs_bug" else ""
    return f"{ran}; time to first success{fixed}: {duration(state.seconds_to_success)}."


def duration(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds < 60 else f"{int(seconds // 60)} min {int(seconds % 60)} s"


def named(prerequisite: Prerequisite) -> str:
    return f"{prerequisite.name} {prerequisite.version or ''}".strip()


def step_notes(state: RunState) -> list[tuple[StepResult, str]]:
    """What was noticed about the steps that passed, in the last attempt."""
    steps = state.attempts[-1].steps if state.attempts else ()
    return [(step, note) for step in steps if step.passed for note in step.notes if not note.startswith("Opened ")]


def bisect_finding(bisect: Bisect) -> Iterator[str]:
    if bisect.first_bad:
        yield f"{bisect.package} {bisect.first_bad} ({bisect.first_bad_date}) broke the page."
        yield f"It last worked with {bisect.last_good} ({bisect.last_good_date})."
    else:
        yield bisect.reason
    if bisect.untestable:
        yield f"Between them, {', '.join(bisect.untestable)} could not be judged."


def report(state: RunState, runbook: Runbook, patch: str) -> str:
    return render("run_report.md.j2", **_shared(state, patch), runbook=runbook, step_notes=step_notes(state))


def pull_request(state: RunState, patch: str, cause: Bisect | None = None) -> str:
    return render("pr_body.md.j2", **_shared(state, patch), cause=cause)


def pull_request_title(state: RunState) -> str:
    return f"docs: fix the broken quickstart step in {state.first_break.file if state.first_break else 'the docs'}"


def _shared(state: RunState, patch: str) -> dict[str, object]:
    return {
        "state": state,
        "patch": patch,
        "headline": headline(state),
        "tally": tally(state),
        "duration": duration,
        "named": named,
    }
