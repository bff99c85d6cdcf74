"""Keep `state.json`, the trace and the progress line up to date while a run goes on."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from decimal import Decimal
from pathlib import Path

from models.run import RunState
from models.runbook import Step
from pipelines import evidence
from pipelines.judges.meter import Check, Meter
from pipelines.quickstart.execute import Walk, Watcher
from pipelines.quickstart.run_folder import STATE
from pipelines.traces.recorder import Recorder

# A save waits for the disk, so quick steps are saved together.
SAVE_EVERY = 0.5
DOING = {"first": "", "repair": "Repair: ", "proof": "Proof: ", "probe": ""}


class Journal(Watcher):
    def __init__(self, folder: Path, state: RunState, trace: Recorder, say: Callable[[str], None]) -> None:
        self.folder, self.state, self.trace, self.say = folder, state, trace, say
        self._saved = 0.0
        self.meter = Meter(
            state.options.cap_usd or Decimal(0),
            state.costs,
            on_cost=trace.cost,
            on_check=self._checked,
            on_change=lambda costs: self.update(costs=costs),
        )

    def update(self, **fields: object) -> None:
        self.state = self.state.model_copy(update=fields)
        evidence.save(self.folder / STATE, self.state)
        self._saved = time.monotonic()

    def note(self, sentence: str) -> None:
        if sentence not in self.state.notes:
            self.update(notes=(*self.state.notes, sentence))

    @contextmanager
    def step(self, walk: Walk, step: Step) -> Iterator[None]:
        what = f"save {step.path}" if step.kind == "file" else step.text.partition("\n")[0][:100]
        self.say(f"{DOING[walk.attempt.purpose]}{step.n}/{len(walk.steps)} {what}")
        named = step.model_dump(include={"n", "text", "file", "line"})
        with self.trace.span("step", "TOOL", **named, purpose=walk.attempt.purpose) as span:
            yield
            if fault := walk.results[-1].fault:
                span.set(fault=fault)
                span.fail(fault)

    def changed(self, walk: Walk) -> None:
        others = tuple(attempt for attempt in self.state.attempts if attempt.started != walk.attempt.started)
        new = len(others) == len(self.state.attempts)
        self.state = self.state.model_copy(update={"attempts": (*others, walk.attempt)})
        if new or time.monotonic() - self._saved > SAVE_EVERY:
            self.update()

    def left(self) -> None:
        self.update()

    def _checked(self, check: Check) -> None:
        with self.trace.span("budget", "GUARDRAIL", **asdict(check)) as span:
            if not check.allowed:
                span.fail("The call would pass the cap.")
