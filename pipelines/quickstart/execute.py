"""Take a runbook through one new container, up to its first break."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from datetime import UTC, datetime

from models.config import RunOptions
from models.errors import BadInput
from models.run import Attempt, Purpose, StepResult
from models.runbook import Runbook, Step
from models.sandbox import Prerequisite
from pipelines.quickstart import blame
from pipelines.quickstart.reader import servers
from pipelines.quickstart.reader.comparing import steady
from pipelines.quickstart.reader.reader import Reader
from pipelines.quickstart.signature import telling_lines
from pipelines.sandbox.bench import Bench
from pipelines.sandbox.container import Container

FLAKE_PAUSES = (1, 4)
MAX_REREADS = 3
NO_SUCH_COMMAND = 127


class Watcher:
    """Told of each step. This one does nothing with it."""

    def step(self, walk: "Walk", step: Step) -> AbstractContextManager[None]:
        return nullcontext()

    def changed(self, walk: "Walk") -> None:
        pass

    def left(self) -> None:
        """The walk is over, perhaps through a fault, and its container is about to go."""


@dataclass(frozen=True)
class Conditions:
    """All that a container gets besides the page."""

    bench: Bench
    options: RunOptions
    prerequisites: tuple[Prerequisite, ...] = ()
    env: Mapping[str, str] = field(default_factory=dict)
    deadline: float = float("inf")


class Walk:
    def __init__(self, container: Container, conditions: Conditions, purpose: Purpose, watcher: Watcher) -> None:
        self.container, self.conditions = container, conditions
        self.reader = Reader(container, conditions.options, conditions.env, conditions.bench.secrets)
        self.results: list[StepResult] = []
        """Of every attempt in this container."""
        self.steps: tuple[Step, ...] = ()
        self.disturbed = False
        """Readings that did not help have left their traces, so no repair can go on from here."""
        self._watcher = watcher
        self.begin(purpose)

    def begin(self, purpose: Purpose) -> None:
        self.attempt = Attempt(purpose=purpose, container=self.container.id, started=datetime.now(UTC))

    def go(self, runbook: Runbook, start: int = 0) -> StepResult | None:
        """Follow the steps from index `start`. The answer is the break, which may be an earlier server's death."""
        self.steps, broke = runbook.steps, None
        for index in range(start, len(self.steps)):
            result = self._follow(index)
            died = self._casualty(index, result)
            # A server that dies of another reading is no fault of the page, so it is looked at first.
            if not died and not result.passed and (result := self._reread(index, result)).passed:
                died = self._casualty(index, result)
            if broke := died or (None if result.passed else result):
                break
        installed = self.container.installed(self.reader.desk.terminal.state)
        self._update(passed=broke is None and bool(self.steps), installed=installed)
        return broke

    def set_up(self) -> None:
        for command in self.conditions.options.setup:
            step = Step(n=0, kind="shell", text=command, file="", line=0, end_line=0)
            if not (result := self.reader.follow(step, (), self._timeout)).passed:
                raise BadInput(f"The set-up command {command!r} failed: {telling_lines(result.output)}")

    def relabel(self, purpose: Purpose) -> None:
        self._update(purpose=purpose)

    @property
    def _timeout(self) -> float:
        return max(min(self.conditions.options.step_timeout, self.conditions.deadline - time.monotonic()), 0)

    def _follow(self, index: int) -> StepResult:
        step = self.steps[index]
        result = self._try(step, index)
        for pause in FLAKE_PAUSES:
            if result.passed or not blame.may_pass_on_retry(result.output):
                break
            time.sleep(pause)
            result = self._try(step, index)
        if result.fault == "output" and self.attempt.purpose != "probe" and self._varies(index, result):
            notes = (*result.notes, "It printed something else again in a second container, so the value varies.")
            self.results.pop()
            self._update(steps=self.attempt.steps[:-1])
            return self._record(result.model_copy(update={"fault": None, "notes": notes}))
        return result

    def _casualty(self, index: int, result: StepResult) -> StepResult | None:
        last = index == len(self.steps) - 1
        if last and result.passed and self.attempt.purpose != "probe":
            servers.watch(self.reader.desk)
        died = self.reader.casualty(self.steps[index], at_end=last or not result.passed)
        return self._record(died) if died else None

    def _reread(self, index: int, failure: StepResult) -> StepResult:
        """Try the other readings of this block, then of the blocks before it, since the guess may be what broke."""
        step = self.steps[index]
        suspects = [step] if failure.exit_code == NO_SUCH_COMMAND else self.steps[index::-1]
        others = [(earlier, reading) for earlier in suspects for reading in earlier.readings]
        for earlier, reading in others[:MAX_REREADS]:
            result = self._try(reading.model_copy(update={"n": earlier.n}), index)
            if result.passed and earlier is not step:
                result = self._try(step, index)
            # A block that only ran once it was saved and not run has been dropped, unless the page uses the file.
            if result.passed and not (earlier is step and _only_saved(step, reading, self.steps[index + 1 :])):
                return result
        self.disturbed = bool(others)
        return self._record(failure) if others else failure

    def _try(self, step: Step, index: int) -> StepResult:
        with self._watcher.step(self, step):
            return self._record(self.reader.follow(step, self.steps[index + 1 :], self._timeout))

    def _varies(self, index: int, first: StepResult) -> bool:
        again = execute(self.conditions, Runbook(steps=self.steps[: index + 1]), purpose="probe").steps[-1]
        differs = again.fault == "output" and steady(again.notes[-1]) != steady(first.notes[-1])
        return again.n == first.n and (again.passed or differs)

    def _record(self, result: StepResult) -> StepResult:
        self.results.append(result)
        self._update(steps=(*self.attempt.steps, result))
        return result

    def _update(self, **fields: object) -> None:
        seconds = round((datetime.now(UTC) - self.attempt.started).total_seconds(), 3)
        self.attempt = self.attempt.model_copy(update={**fields, "seconds": seconds})
        self._watcher.changed(self)


def _only_saved(step: Step, reading: Step, later: Sequence[Step]) -> bool:
    if reading.kind != "file" or step.kind == "file":
        return False
    stem = (reading.path or "").rpartition("/")[2].partition(".")[0]
    return not any(stem in other.text or other.kind == "server" for other in later)


@contextmanager
def walking(conditions: Conditions, purpose: Purpose, watcher: Watcher | None = None) -> Iterator[Walk]:
    """A new container with its prerequisites and set-up, which lives until the block ends."""
    with conditions.bench.container(conditions.prerequisites, env=dict(conditions.env)) as container:
        watcher = watcher or Watcher()
        walk = Walk(container, conditions, purpose, watcher)
        try:
            walk.set_up()
            yield walk
        finally:
            walk.reader.desk.close()
            watcher.left()


def execute(conditions: Conditions, runbook: Runbook, *, purpose: Purpose) -> Attempt:
    with walking(conditions, purpose) as walk:
        walk.go(runbook)
        return walk.attempt
