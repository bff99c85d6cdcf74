"""A run on the terminal: its progress, a question about it, and its verdict."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from rich.console import Console
from rich.text import Text

from firstrun import output
from models.money import dollars
from models.run import EXIT_CODES, Break, BreakClass, Diagnosis, RunAnswer, RunState
from models.wording import counted
from pipelines.quickstart.run_folder import PATCH, RunFolder
from reports import run_report

COLOURS = {0: "green", 1: "red", 3: "yellow"}
ANSWERS: dict[str, BreakClass] = {"d": "docs_bug", "p": "prerequisite", "s": "secret", "n": "network", "f": "sandbox"}
SHOWN_LINES, SHOWN_NOTES = 6, 5


class Progress:
    """One line that is redrawn on a terminal, and a line for each event in a pipe."""

    def __init__(self, first: str = "Reading the page") -> None:
        self._screen = output.console(stderr=True)
        self._status = self._screen.status(first) if self._screen.is_terminal else None

    @contextmanager
    def shown(self) -> Iterator[Callable[[str], None]]:
        if self._status is None:
            yield output.progress
            return
        with self._status as status:
            yield lambda line: status.update(Text(output.printable(line), no_wrap=True, overflow="ellipsis"))

    def ask(self, text: str, error: str, guess: Diagnosis) -> BreakClass | None:
        if self._status is None or not sys.stdin.isatty():
            return None
        self._status.stop()
        self._screen.print(
            output.printable(f"\n{_clipped(text)}\n\n{error}\n\nFirstRun is not sure whose fault this is.")
        )
        self._screen.print("Is it the [d]ocs, a [p]rerequisite, a [s]ecret, the [n]etwork or [f]irstrun? ", end="")
        answer = ANSWERS.get(sys.stdin.readline().strip().lower()[:1])
        self._status.start()
        return answer


def as_json(folder: Path, state: RunState, cached: bool = False) -> RunAnswer:
    return RunAnswer(
        **dict(state),
        folder=folder,
        patch=folder / PATCH if (folder / PATCH).exists() else None,
        cached=cached,
        python=state.options.sandbox.python,
        model_cost_usd=state.model_cost_usd,
    )


def show(folder: Path, state: RunState, cached: bool = False) -> None:
    screen, patch = output.console(), RunFolder(folder).patch_text
    colour = COLOURS[EXIT_CODES[state.outcome or "inconclusive"]]
    python = f" (Python {state.options.sandbox.python})" if state.options.sandbox.python else ""
    _say(screen, f"\n{run_report.headline(state)}", f"bold {colour}", end="")
    _say(screen, f"  {_short(state.target)}{python}")
    if (broke := run_report.deciding_break(state)) and state.outcome != "needs_prerequisite":
        _show_break(screen, broke)
    if state.outcome != "passes" or "only install" in state.reason:
        _say(screen, f"\n{state.reason}")
    if state.prerequisites:
        _say(screen, f"Prerequisites: {', '.join(map(run_report.named, state.prerequisites))}")
    if patch:
        _show_fix(screen, state, patch)
    notes = [*state.notes, *(f"{step.file}:{step.line}: {note}" for step, note in run_report.step_notes(state))]
    for note in notes[:SHOWN_NOTES]:
        _say(screen, f"Note: {note}", "dim")
    cost = f" Models cost {dollars(state.model_cost_usd)}." if state.costs else ""
    _say(screen, f"\n{run_report.tally(state)}{cost}")
    if cached:
        _say(screen, f"This answer is from the run of {state.started:%Y-%m-%d %H:%M} UTC; --fresh runs it again.")
    if patch:
        local = Path(state.target).is_absolute()
        _say(screen, f"Apply the fix: firstrun fix {state.id}" if local else f"Patch: {folder / PATCH}")
    _say(screen, f"Report: {folder}/report.md", "dim")


def _show_break(screen: Console, broke: Break) -> None:
    _say(screen, f"\n{broke.file}:{broke.line}", "bold", end="")
    _say(screen, f"  step {broke.n}", "dim")
    _say(screen, _indented(_clipped(broke.text)))
    _say(screen, _indented(broke.error), "red")


def _show_fix(screen: Console, state: RunState, patch: str) -> None:
    _say(screen, "\nFix, proven in a new container:", "bold", end=" ")
    _say(screen, " ".join(repair.summary for repair in state.repairs if repair.kept and repair.edits))
    for line in patch.splitlines():
        if line.startswith(("-", "+")) and not line.startswith(("--- a/", "+++ b/")):
            _say(screen, f"  {line[0]} {line[1:]}", "green" if line[0] == "+" else "red")


def _short(target: str) -> str:
    return target.replace(f"{Path.cwd()}/", "")


def _clipped(text: str) -> str:
    lines = text.split("\n")
    if len(lines) <= SHOWN_LINES:
        return text
    return "\n".join([*lines[:SHOWN_LINES], f"… and {counted(len(lines) - SHOWN_LINES, 'more line')}"])


def _indented(text: str) -> str:
    return "\n".join(f"  {line}" for line in text.split("\n"))


def _say(screen: Console, text: str, style: str = "", end: str = "\n") -> None:
    screen.print(Text(output.printable(text), style=style), end=end)
