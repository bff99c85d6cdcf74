"""What a run leaves in the warehouse."""

from datetime import datetime
from decimal import Decimal

from pydantic import Field

from models.base import Row


class RunRow(Row):
    """One run of one page or route."""

    table = "runs"
    key = ("id",)

    id: str
    target: str
    """The page's absolute path, URL or package."""
    status: str | None
    """`passed`, `verified`, `failed` or `stopped`. Null while the run goes on, or after a kill."""
    outcome: str | None
    """`passes`, `needs_prerequisite`, `docs_bug`, `needs_secret` or `inconclusive`."""
    reason: str
    started: datetime
    finished: datetime | None
    seconds: float | None
    seconds_to_success: float | None
    """How long a reader waits on the commands of the working page."""
    steps_planned: int
    steps_run: int
    steps_recovered: int
    """Steps that a repair got past."""
    model_cost_usd: Decimal
    cap_usd: Decimal | None
    image: str
    fingerprint: str
    """Equal for two runs of the same text with the same options."""
    tag: str | None
    batch: str | None
    account: str | None
    tier: str | None
    cadence: str | None
    origin: str
    """`user`, `schedule` or `radar`."""


class AttemptRow(Row):
    """One container of a run."""

    table = "attempts"
    key = ("run_id", "attempt")

    run_id: str
    attempt: int
    """Its place in the run, from 1."""
    purpose: str
    """`first`, `repair`, `proof` or `probe`."""
    container: str
    started: datetime
    seconds: float
    passed: bool


class StepRow(Row):
    """One try of one step in one container."""

    table = "steps"
    key = ("run_id", "attempt", "position")

    run_id: str
    attempt: int
    position: int
    """Its place in the attempt, from 1. A retried step has several."""
    purpose: str
    """The attempt's purpose."""
    n: int
    """The step's number in the runbook."""
    kind: str
    text: str
    file: str
    line: int
    passed: bool
    fault: str | None
    """How it broke, such as `exit`, `timeout` or `output`."""
    exit_code: int | None
    seconds: float


class BreakRow(Row):
    """A step that broke, and how it was classed."""

    table = "breaks"
    key = ("run_id", "position")

    run_id: str
    position: int
    first: bool
    """It is the break that the verdict names."""
    n: int
    text: str
    file: str
    line: int
    class_: str = Field(alias="class")
    """`docs_bug`, `prerequisite`, `secret`, `network` or `sandbox`."""
    confidence: float
    judged_by: str
    reason: str
    error: str
    signature: str
    """The error without its paths, numbers and ids."""


class RepairRow(Row):
    """A proposed way past a break."""

    table = "repairs"
    key = ("run_id", "position")

    run_id: str
    position: int
    n: int
    proposed_by: str
    """The rule's name, or `claude`."""
    summary: str
    kept: bool
    rejected: str | None


class PackageRow(Row):
    """A package that a run's last container held."""

    table = "packages"
    key = ("run_id", "ecosystem", "name")

    run_id: str
    ecosystem: str
    name: str
    version: str


class PrecedentRow(Row):
    """How an error was classed by a person or by a proven repair."""

    table = "precedents"
    key = ("run_id", "signature", "source")

    run_id: str
    signature: str
    source: str
    """`person` or `proof`."""
    class_: str = Field(alias="class")
    text: str
    error: str
    decided: datetime
