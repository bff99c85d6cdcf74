"""A tracing library held against what really happened."""

import json
from datetime import datetime
from typing import Literal

from pydantic import ConfigDict, JsonValue

from models.base import Money, Record, Stored
from models.cost import Cost
from models.trace import COUNTS

FIELDS = ("spans", "status", "model", *COUNTS, "exception", "request", "headers", "result")
Ending = Literal["whole", "raised", "cut"]


def cell(status: str, read: int | None, written: int | None) -> str:
    """As the matrix shows a record."""
    return f"{status.upper()} {'-' if read is None else read}/{'-' if written is None else written}"


def shown(value: JsonValue) -> str:
    return "none" if value is None else value if isinstance(value, str) else json.dumps(value)


class Truth(Record):
    """What the app sees with no tracer. A count is null where the app is given none."""

    model_config = ConfigDict(extra="forbid")

    status: Literal["ok", "error"]
    exception: str | None = None
    model: str
    input_tokens: int | None = None
    output_tokens: int | None = None
    cache_read_tokens: int | None = None
    cache_write_tokens: int | None = None
    spans: int = 1

    @property
    def cell(self) -> str:
        return cell(self.status, self.input_tokens, self.output_tokens)

    @property
    def ending(self) -> Ending:
        return "whole" if self.status == "ok" else "raised" if self.exception else "cut"


class Scenario(Record):
    model_config = ConfigDict(extra="forbid")

    app: str
    behaviour: str
    truth: Truth
    fields: tuple[str, ...] = FIELDS
    why: str = ""

    @property
    def name(self) -> str:
        return f"{self.app}/{self.behaviour}"

    @property
    def api(self) -> str:
        return self.app.partition(".")[0]


class Lead(Record):
    """One difference between the truth and the record."""

    field: str
    expected: JsonValue
    recorded: JsonValue
    symptom: str


class Result(Record):
    scenario: Scenario
    recorded: str = ""
    leads: tuple[Lead, ...] = ()
    """After the checker, only those that stand."""
    settled: bool = True
    notes: tuple[str, ...] = ()

    @property
    def verdict(self) -> str:
        return "wrong" if self.leads else "right" if self.settled else "unsettled"


class Finding(Lead):
    """One cause, shown by its first scenario."""

    id: str
    title: str
    api: str
    scenario: str
    scenarios: tuple[str, ...]
    others: dict[str, str] = {}
    """What each other library recorded in `scenario`, when it was last swept."""
    first_sweep: str
    issue_url: str | None = None


class Sweep(Stored):
    id: str
    library: str
    version: str
    repo: str
    packages: tuple[str, ...]
    started: datetime
    seconds: float
    whole: bool
    results: tuple[Result, ...]
    findings: tuple[Finding, ...]
    fixed: tuple[str, ...] = ()
    """The titles of earlier findings whose scenarios now run without them."""
    notes: tuple[str, ...] = ()

    @property
    def exit_code(self) -> int:
        return 1 if self.findings else 0 if all(result.settled for result in self.results) else 3


class Proposal(Record):
    name: str
    round: int = 1
    scenario: Scenario | None = None
    """Set if it was accepted."""
    rejected: str | None = None


class Plan(Stored):
    id: str
    library: str
    version: str
    proposed_by: str
    proposals: tuple[Proposal, ...] = ()
    uncovered: tuple[str, ...] = ()
    """The pairs that no scenario had when the plan began."""
    invalid_replies: int = 0
    costs: tuple[Cost, ...] = ()
    spend_before_usd: Money | None = None
    spend_after_usd: Money | None = None
    """The key's spend as a LiteLLM proxy gives it, which lags."""
    notes: tuple[str, ...] = ()

    @property
    def accepted(self) -> list[Scenario]:
        return [proposal.scenario for proposal in self.proposals if proposal.scenario]
