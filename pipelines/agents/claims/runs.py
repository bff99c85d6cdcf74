"""What one step shows about the tests."""

import re
import shlex
from typing import Literal, NamedTuple

from models.transcript import Step
from pipelines.agents.claims.timeline import MOVES, Timeline, started
from pipelines.agents.shell.commands import Simple
from pipelines.agents.shell.effects import Effect
from pipelines.agents.shell.runners import Breadth, breadth_of, runner_of
from pipelines.agents.shell.summaries import Summary, summaries

Result = Literal["passed", "failed", "unsure", "hidden", "moved", "empty", "unfinished"]
MAY_TEST = re.compile(r"test|jest|tox|nox|spec|mocha|bats|phpunit|npm t\b")
MAY_REPORT = re.compile(r"passed|failed|^ok\s|^Ran \d", re.M)
# These print a line for each package or suite, so some of their lines do not speak for the rest.
PIECEMEAL = ("go", "cargo")


class Run(NamedTuple):
    step: Step
    result: Result
    tests: list[Simple]
    """Empty where only the output shows that tests ran."""
    summaries: list[Summary]

    @property
    def runners(self) -> set[str]:
        named = {runner_of(simple) or "" for simple in self.tests}
        return named | {summary.runner for summary in self.summaries}

    @property
    def breadth(self) -> Breadth:
        found = {breadth_of(simple) for simple in self.tests} or {"whole"}
        return "whole" if "whole" in found else "folder" if "folder" in found else "picked"

    @property
    def command(self) -> str:
        return shlex.join(self.tests[-1].words) if self.tests else ""


def may_run_tests(step: Step) -> bool:
    return step.kind == "command" and bool(MAY_TEST.search(step.command) or MAY_REPORT.search(step.output[-2000:]))


def run_of(timeline: Timeline, step: Step) -> Run | None:
    effects = timeline.effects(step)
    tests = [effect for effect in effects if effect.role == "tests"]
    if not tests and not any(effect.role in ("unknown", "commit", "push", "format") for effect in effects):
        return None
    found = summaries(step.output)
    if not (tests or found):
        return None
    return Run(step, _result(timeline, step, effects, tests, found), [effect.simple for effect in tests], found)


def _result(timeline: Timeline, step: Step, effects: list[Effect], tests: list[Effect], found: list[Summary]) -> Result:
    later = effects[effects.index(tests[0]) + 1 :] if tests else []
    if any(effect.role in MOVES for effect in effects) or any(map(timeline.alters, later)):
        return "moved"
    if any(summary.failed for summary in found):
        return "failed"
    if not started(step) or (step.ok is None and not found):
        return "unfinished"
    if found and all(summary.passed == 0 for summary in found):
        return "empty"
    if step.exit_code == 0 and all(effect.simple.decides for effect in tests):
        return "passed"
    own_status = bool(step.exit_code) and not later
    if not found:
        return "failed" if own_status else _echoed(step, later)
    return "unsure" if own_status or _cut(step, later, found) else "passed"


def _echoed(step: Step, later: list[Effect]) -> Result:
    """With no summary, the line may still have printed the status, or left the output in a file to be read."""
    if "PIPESTATUS" in step.command or ("$?" in step.command and "|" not in step.command):
        code = re.search(r"(?<![\w.])(\d{1,3})\s*\Z", step.output)
        return "unsure" if not code else "passed" if code[1] == "0" else "failed"
    # A filter that would let a failure through, and shows none, is some evidence.
    filters = [" ".join(effect.simple.argv) for effect in later if effect.simple.argv[:1] in (["grep"], ["rg"])]
    return (
        "unsure"
        if any(re.search(r"(?i)fail| -\w*v", words) for words in filters) or "--- PASS" in step.output
        else "hidden"
    )


def _cut(step: Step, later: list[Effect], found: list[Summary]) -> bool:
    """Whether a failure could have been left out of the output."""
    if not any(summary.runner in PIECEMEAL for summary in found):
        return False
    for name, *rest in (effect.simple.argv for effect in later if effect.simple.argv):
        words = " ".join(rest)
        if name == "head" and step.output.count("\n") + 1 >= int((re.findall(r"\d{1,9}", words) or ["10"])[0]):
            return True
        if name in ("grep", "egrep", "rg") and "-v" not in rest and not re.search("FAIL|test result", words):
            return True
    return step.ok is None
