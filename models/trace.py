"""Spans as tracers write them, and what the normaliser reads out of one."""

from datetime import datetime
from typing import Literal

from pydantic import JsonValue

from models.base import Stored

SpanStatus = Literal["ok", "error", "open"]
"""`open` is a span that has not ended: its process is running, or was killed."""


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
    attributes: dict[str, JsonValue] = {}
