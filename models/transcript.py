"""A coding agent's session, whichever agent wrote it.

These are dataclasses because the stop hook cannot wait for pydantic to load, and a ledger holds millions.
"""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Vendor = Literal["claude", "codex"]
StepKind = Literal["command", "edit", "look", "delegate", "unknown"]
ClaimKind = Literal["tests", "ran", "edit", "commit", "push", "quickstart", "other"]
Verdict = Literal["proven", "not_proven", "recorded"]


@dataclass(slots=True)
class Step:
    """One tool call with its result. Steps count from 1."""

    n: int
    line: int
    at: str
    turn: int
    tool: str
    kind: StepKind
    folder: str = ""
    command: str = ""
    paths: tuple[str, ...] = ()
    ok: bool | None = None
    """None where the record holds no result."""
    exit_code: int | None = None
    output: str = ""
    background: bool = False


class Message(NamedTuple):
    """What a person typed or the agent said, after `steps` tool calls."""

    line: int
    at: str
    turn: int
    steps: int
    text: str


class Event(NamedTuple):
    line: int
    at: str
    turn: int
    type: str


class Usage(NamedTuple):
    """One model call. `input_tokens` includes the cached ones."""

    at: str
    model: str
    input_tokens: int
    output_tokens: int
    cache_read_tokens: int
    cache_write_tokens: int
    cache_write_1h_tokens: int = 0


@dataclass(slots=True)
class Session:
    vendor: Vendor
    id: str = ""
    folder: str = ""
    branch: str = ""
    commit: str = ""
    version: str = ""
    continued: bool = False
    """It carries on from work that this file does not hold."""
    unreadable: list[int] = field(default_factory=list)
    lost: list[int] = field(default_factory=list)
    """The unreadable lines that held a tool call or its result."""
    events: list[Event] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    prompts: list[Message] = field(default_factory=list)
    replies: list[Message] = field(default_factory=list)
    usage: dict[str, Usage] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Statement:
    """Something that the agent says is so."""

    text: str
    kind: ClaimKind
    subject: str = ""
    """The file, command, commit hash or page that it names."""
    words: tuple[str, ...] = ()
    """What narrows a claim about tests, such as `integration`."""
    count: int | None = None
    scope: Literal["part", "plain", "all", "suite"] = "plain"
    """As in "the new tests", "the tests", "all tests" and "the whole suite"."""
    firm: bool = True
    """False where the wording has another reading, so that missing evidence is no finding."""
    own: bool = True
    """False where the sentence has no subject, so that it may describe someone else's change."""


class Finding(NamedTuple):
    verdict: Verdict
    reason: str
    step: Step | None = None
    settle: str | None = None


@dataclass(frozen=True, slots=True)
class Claim:
    text: str
    verdict: Verdict
    step: int | None
    kind: ClaimKind
    subject: str
    reason: str
    version: str
    """The code that the cited step saw, or that the statement is about where no step is cited."""
    settle: str | None
    """One simple command whose result would decide a claim that is not proven."""
    turn: int
    line: int
    step_line: int | None
    at: str
    final: bool
    """It stands in the reply that ends its turn."""
