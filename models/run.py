"""The record of one run."""

from datetime import datetime
from decimal import Decimal
from pathlib import Path
from typing import Literal

from pydantic import Field

from models.base import Money, Record, Stored
from models.config import Labels, RunOptions
from models.cost import Cost
from models.sandbox import Installed, Prerequisite

Status = Literal["passed", "verified", "failed", "stopped"]
Outcome = Literal["passes", "needs_prerequisite", "docs_bug", "needs_secret", "inconclusive"]
BreakClass = Literal["docs_bug", "prerequisite", "secret", "network", "sandbox"]
"""`sandbox` is FirstRun's own fault or limit."""
Fault = Literal[
    "exit", "timeout", "memory", "syntax", "traceback", "output", "server", "request", "file", "unsupported"
]
Purpose = Literal["first", "repair", "proof", "probe"]

SURE = 0.7
"""Below this confidence, a class or a block's role is a guess."""

EXIT_CODES: dict[Outcome, int] = {
    "passes": 0,
    "needs_prerequisite": 0,
    "docs_bug": 1,
    "needs_secret": 3,
    "inconclusive": 3,
}


class StepResult(Record):
    n: int
    kind: str
    text: str
    file: str
    line: int
    fault: Fault | None = None
    """How the step broke, or None if it passed."""
    exit_code: int | None = None
    output: str = ""
    seconds: float = 0
    notes: tuple[str, ...] = ()
    guessed: bool = False
    """FirstRun had to make something up here: an answer at a prompt, or where a fragment goes."""

    @property
    def passed(self) -> bool:
        return self.fault is None


class Attempt(Record):
    """The steps run in one container, in order. A step that was retried there appears once for each try."""

    purpose: Purpose
    container: str = ""
    started: datetime
    seconds: float = 0
    steps: tuple[StepResult, ...] = ()
    passed: bool = False
    """Every step of its runbook passed."""
    installed: tuple[Installed, ...] = ()


class Diagnosis(Record):
    class_: BreakClass = Field(alias="class")
    confidence: float
    judged_by: str
    """`precedent`, `rules`, `classifier`, `jev`, `claude` or `person`."""
    reason: str


class Break(Diagnosis):
    n: int
    text: str
    file: str
    line: int
    error: str
    """The telling lines of the output."""
    signature: str
    """The error with its paths, numbers and ids taken out."""


class Precedent(Record):
    """How an error was classed before, by a person or by a proven repair."""

    signature: str
    class_: BreakClass = Field(alias="class")
    text: str
    error: str
    source: Literal["person", "proof"]


class Edit(Record):
    """A change to the text of step `n`: `old` becomes `new`. With no `old`, `new` is a line added before the step."""

    n: int
    old: str = ""
    new: str
    prose: tuple[str, int] | None = None
    """The file and line, where the change is to a sentence and not to the step."""


class Repair(Record):
    """One proposed way past a break, and what came of it."""

    n: int = 0
    by: str = ""
    """The rule's name, or `claude`."""
    summary: str
    edits: tuple[Edit, ...] = ()
    prerequisites: tuple[Prerequisite, ...] = ()
    source: str | None = None
    """What backs the change: a tool's help, or an address."""
    kept: bool = False
    rejected: str | None = None


class Verdict(Record):
    """What a run's record and its answer have in common."""

    id: str
    target: str
    labels: Labels = Labels()
    started: datetime
    finished: datetime | None = None
    status: Status | None = None
    outcome: Outcome | None = None
    reason: str = ""
    image: str = ""
    steps_planned: int = 0
    steps_run: int = 0
    seconds_to_success: float | None = None
    """How long a reader waits on the commands of the working page."""
    first_break: Break | None = None
    breaks: tuple[Break, ...] = ()
    repairs: tuple[Repair, ...] = ()
    prerequisites: tuple[Prerequisite, ...] = ()
    costs: tuple[Cost, ...] = ()
    notes: tuple[str, ...] = ()


class RunAnswer(Verdict):
    """What `firstrun run --json` prints."""

    folder: Path
    patch: Path | None
    cached: bool
    python: str | None
    model_cost_usd: Money


class RunState(Verdict, Stored):
    """`state.json`. It is written after every step, and has no `status` until the run ends."""

    fingerprint: str
    """A digest of the pages' text and the options, which tells whether a later run would repeat this one."""
    options: RunOptions
    attempts: tuple[Attempt, ...] = ()
    precedents: tuple[Precedent, ...] = ()
    """What this run adds to the store of precedents."""

    @property
    def model_cost_usd(self) -> Decimal:
        return sum((cost.usd for cost in self.costs), Decimal(0))

    @property
    def proof(self) -> Attempt | None:
        return next((attempt for attempt in reversed(self.attempts) if attempt.purpose == "proof"), None)
