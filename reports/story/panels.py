"""The break, the fix and the proof, for a glance."""

import re
from collections.abc import Iterator, Sequence

from models.run import Attempt, RunState
from models.story import Line, Panel, Scene
from models.wording import counted
from reports.run_report import deciding_break, duration, named

GLANCE_LINES, GLANCE_CHARACTERS = 6, 400
HUNK = re.compile(r"@@ -(\d+)")


def panels(state: RunState, patch: str, scenes: Sequence[Scene]) -> Iterator[Panel]:
    if not (broke := deciding_break(state)):
        return
    blamed = state.outcome == "docs_bug"
    yield Panel(
        tone="bad" if blamed else "warn",
        title="The break" if blamed else "Where it stopped",
        place=f"{broke.file}:{broke.line}",
        text=broke.reason,
        lines=(Line(kind="typed", text=_start(broke.text)), Line(kind="error", text=_start(broke.error))),
    )
    if state.status == "verified" and state.proof:
        yield _fix(state, patch)
        yield _proof(state, state.proof, scenes)
    elif blamed:
        repairs = sum(bool(repair.edits) or not repair.kept for repair in state.repairs)
        tried = f"{counted(repairs, 'repair')} tried, and none proven." if repairs else ""
        idle = "FirstRun found no repair for this break." if state.options.repair else "Repair was turned off."
        yield Panel(tone="none", title="No proven fix", place="", text=tried or idle, lines=())


def _fix(state: RunState, patch: str) -> Panel:
    needs = [Line(kind="added", text=f"+ {named(needed)}") for needed in state.prerequisites]
    return Panel(
        tone="none",
        title="The fix" if patch else "What it needs",
        place="patch.diff" if patch else "",
        text=" ".join(repair.summary for repair in state.repairs if repair.kept),
        lines=tuple(_diff(patch) if patch else needs),
    )


def _diff(patch: str) -> Iterator[Line]:
    file, in_hunk = "", False
    for line in patch.replace("\r\n", "\n").rstrip("\n").split("\n"):
        if line.startswith("diff --git "):
            in_hunk = False
        elif hunk := HUNK.match(line):
            in_hunk = True
            yield Line(kind="aside", text=f"{file}, from line {hunk[1]}")
        elif not in_hunk:
            file = line.removeprefix("+++ b/").strip() if line.startswith("+++ ") else file
        elif not line.startswith("\\"):
            yield Line(kind="added" if line[:1] == "+" else "removed" if line[:1] == "-" else "plain", text=line)


def _proof(state: RunState, proof: Attempt, scenes: Sequence[Scene]) -> Panel:
    """It shows the step that broke, as it ran in the proof."""
    mended = [scene.tries[-1] for scene in scenes if scene.tries[0].tone == "bad"]
    steps = len({step.n for step in proof.steps})
    return Panel(
        tone="good",
        title="The proof",
        place=f"container {proof.container[:12]}",
        text=f"{'Its one step' if steps == 1 else f'All {steps} steps'} passed in a new container, with no model call, "
        f"in {duration(state.seconds_to_success or proof.seconds)}.",
        lines=tuple(Line(kind=line.kind, text=_start(line.text)) for one in mended[-1:] for line in one.lines[:3]),
    )


def _start(text: str) -> str:
    start = "\n".join(text.split("\n")[:GLANCE_LINES])[:GLANCE_CHARACTERS]
    return start if start == text else f"{start} …"
