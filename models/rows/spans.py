"""Traces, and what was detected in them."""

from datetime import datetime
from decimal import Decimal

from pydantic import JsonValue

from models.base import Row


class SpanRow(Row):
    """A span as one source gave it. Add up tokens in the view `spans`, where a call counts once."""

    table = "span_records"
    key = ("trace_id", "span_id", "source")

    trace_id: str
    span_id: str
    source: str
    """`firstrun`, `file` or `neatlogs_api`."""
    parent_id: str | None
    job_id: str
    """The evidence folder that holds it."""
    service: str | None
    """The service or workflow that an ingested span names."""
    name: str
    kind: str | None
    started: datetime | None
    ended: datetime | None
    status: str
    """`ok`, `error`, or `open` for a span that has not ended."""
    message: str
    tracer: str | None = None
    """The library that recorded a model call. Null for any other span."""
    version: str | None
    """The version of the instrumentation."""
    model: str | None = None
    response_id: str | None = None
    input_tokens: int | None = None
    """Cached tokens included."""
    stated_input_tokens: int | None = None
    """As the tracer wrote it."""
    output_tokens: int | None = None
    cache_read_tokens: int | None = None
    cache_write_tokens: int | None = None
    cost_usd: Decimal | None = None
    """What the span says that it cost. The meter's figure is in `costs`."""
    attributes: dict[str, JsonValue]


class PlannedStepRow(Row):
    """A step that the planner found on a run's page."""

    table = "planned_steps"
    key = ("run_id", "n")

    run_id: str
    n: int
    file: str
    line: int
    texts: tuple[str, ...]
    """Its text, and that of each other reading of its block."""


class AlertRow(Row):
    """One firing of a neatlogs alert rule."""

    table = "trace_alerts"
    key = ("id",)

    id: str
    rule_id: str
    rule: str
    fired: datetime
    count: float | None
    threshold: float | None


class DetectionRow(Row):
    """A problem that `traces detect` found, with an issue draft in the home's `detections/ID/`."""

    table = "detections"
    key = ("id",)

    id: str
    kind: str
    project: str
    title: str
    evidence: str
    run_id: str | None
    """The newest run that shows it."""
    occurrences: int
    first_seen: datetime
    last_seen: datetime
    standing: bool
    """False once the query no longer gives it."""
