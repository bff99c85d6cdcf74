"""The page's steps, each with what it did before the fix and after it."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import zip_longest

from models.run import Attempt, Fault, RunState, StepResult
from models.runbook import Runbook, Step
from models.story import Line, Scene, Track, Try
from pipelines.quickstart.signature import error_of
from reports.run_report import deciding_break, duration

Played = Step | StepResult
FAULTS: dict[Fault, str] = {
    "exit": "failed",
    "timeout": "timed out",
    "memory": "out of memory",
    "syntax": "syntax error",
    "traceback": "printed an error",
    "output": "output differs",
    "server": "server failed",
    "request": "request failed",
    "file": "not written",
    "unsupported": "cannot be run",
}


def attempts(state: RunState) -> list[Attempt]:
    """The container in which the verdict's break happened, and then the proof's."""
    tried = [attempt for attempt in state.attempts if attempt.purpose in ("first", "repair")]
    firsts = [attempt for attempt in tried if attempt.purpose == "first"][-1:]
    if not firsts:
        return []
    broke, before, earlier = deciding_break(state), firsts[0], dict[int, StepResult]()
    for attempt in tried[tried.index(before) :] if broke else ():
        # A repair may go on in the same container, so the steps before it are those of an earlier attempt.
        earlier = {n: step for n, step in earlier.items() if attempt.steps and n < attempt.steps[0].n}
        earlier |= {step.n: step for step in attempt.steps}
        if broke and (step := earlier.get(broke.n)) and not step.passed and error_of(step) == broke.error:
            before = attempt.model_copy(update={"steps": tuple(earlier.values())})
            break
    return [before, state.proof] if state.proof else [before]


def track(state: RunState, attempt: Attempt) -> Track:
    later = "With its prerequisites" if state.prerequisites else "After a repair"
    title = {"first": "First run", "proof": "Proof"}.get(attempt.purpose, later)
    return Track(title=title, detail=f"container {attempt.container[:12]}, {duration(attempt.seconds)}")


def scenes(state: RunState, runbook: Runbook, shown: Sequence[Attempt], keep: int) -> tuple[Scene, ...]:
    if not shown:
        return ()
    planned: dict[int, Played] = {step.n: step for step in runbook.steps}
    # A step that was tried again counts by its last try.
    before = list((planned | {step.n: step for step in shown[0].steps}).values())
    after: list[Played] = list({step.n: step for attempt in shown[1:] for step in attempt.steps}.values())
    errors = {line.strip() for broke in state.breaks for line in broke.error.splitlines()} - {""}
    absent = ("added by the fix", "not in the fixed page" if shown[-1].passed else "not reached")
    found = []
    for pair in _paired(before, after):
        step, plan = next(filter(None, pair)), runbook.steps[pair[0].n - 1 : pair[0].n] if pair[0] else ()
        path = plan[0].path if plan and step.kind == "file" else None
        tries = [_try(one, errors, keep, why) for one, why in zip(pair[: len(shown)], absent, strict=False)]
        label = f"Write {path}" if path else step.text.strip().partition("\n")[0][:120]
        place = f"{step.file}:{step.line}" + (f", writes {path}" if path else "")
        found.append(Scene(label=label, place=place, tries=tuple(tries)))
    return tuple(found)


def _paired(before: list[Played], after: list[Played]) -> Iterator[tuple[Played | None, Played | None]]:
    """A fix may add or join steps, so the two sides are matched by their text and not by their numbers."""
    matcher = SequenceMatcher(None, [step.text for step in before], [step.text for step in after], autojunk=False)
    for _, start, end, other_start, other_end in matcher.get_opcodes():
        yield from zip_longest(before[start:end], after[other_start:other_end])


def _try(step: Played | None, errors: set[str], keep: int, absent: str) -> Try:
    if step is None:
        return Try(tone="none", result=absent, time="", seconds=0, lines=())
    typed = Line(kind="typed", text=step.text)
    if isinstance(step, Step):
        return Try(tone="none", result="not reached", time="", seconds=0, lines=(typed,))
    notes = (Line(kind="error" if step.fault == "output" else "aside", text=note) for note in step.notes)
    lines = (typed, *_output(step, errors, keep), *notes)
    result = FAULTS[step.fault] if step.fault else "passed"
    if step.fault == "exit" and step.exit_code:
        result = f"exit {step.exit_code}"
    tone = "bad" if step.fault else "good"
    return Try(tone=tone, result=result, time=duration(step.seconds), seconds=step.seconds, lines=lines)


def _output(step: StepResult, errors: set[str], keep: int) -> Iterator[Line]:
    """The end of what a step printed, with the telling lines of a break marked."""
    text = step.output.replace("\r\n", "\n").strip("\n")
    if len(text) > keep:
        yield Line(kind="aside", text=f"{len(text) - keep:,} earlier characters are left out.")
        text = text[len(text) - keep :]
    plain: list[str] = []
    for line in text.split("\n") if text else ():
        if step.fault and line.strip() in errors:
            yield from [Line(kind="plain", text="\n".join(plain))] if plain else ()
            yield Line(kind="error", text=line)
            plain = []
        else:
            plain.append(line)
    yield from [Line(kind="plain", text="\n".join(plain))] if plain else ()
