"""Spans as tracers write them, and what the normaliser reads out of one."""

from datetime import datetime
from typing import Literal

from pydantic import JsonValue

from models.base import Money, Record, Stored

SpanStatus = Literal["ok", "error", "open"]
"""`open` is a span that has not ended: its process is running, or was killed."""
COUNTS = ("input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens")
Source = Literal["firstrun", "file", "neatlogs_api"]


class Span(Stored):
    """One line of `spans.jsonl`. A later line with the same ids replaces an earlier one."""

    trace_id: str
    span_id: str
    parent_id: str | None = None
    name: str
    kind: str | None = None
    started: datetime | None = None
    ended: datetime | None = None
    status: SpanStatus = "ok"
    message: str = ""
    scope: str = ""
    """The instrumentation that wrote it."""
    version: str | None = None
    """That instrumentation's version."""
    source: Source = "firstrun"
    service: str | None = None
    """The service or workflow that an ingested span names."""
    attributes: dict[str, JsonValue] = {}


class Usage(Record):
    """What a span says of a model call, in one vocabulary. A count that it does not give is None."""

    tracer: str
    model: str | None = None
    response_id: str | None = None
    input_tokens: int | None = None
    """Cached tokens included."""
    stated_input_tokens: int | None = None
    """As the tracer wrote it."""
    output_tokens: int | None = None
    cache_read_tokens: int | None = None
    cache_write_tokens: int | None = None
    cost_usd: Money | None = None


class Alert(Record):
    """One firing of a neatlogs alert rule."""

    id: str
    rule_id: str
    rule: str
    fired: datetime
    count: float | None = None
    threshold: float | None = None


class Reading(Stored):
    """How far a neatlogs project has been read."""

    until: datetime | None = None
    """Every trace before this has been listed."""
    window_end: datetime | None = None
    cursor: str | None = None
    """The next page of an unfinished listing, which ends at `window_end`."""
    waiting: dict[str, datetime] = {}
    """Traces that were not ready, and when each was first met."""
    alerts: tuple[Alert, ...] = ()


class Detection(Stored):
    """A problem that a query found. Its id is the same for as long as it is the same problem."""

    id: str
    kind: str
    project: str
    title: str
    evidence: str
    run_id: str | None = None
    occurrences: int
    first_seen: datetime
    last_seen: datetime
    standing: bool = True
