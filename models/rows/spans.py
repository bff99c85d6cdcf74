from datetime import datetime
from decimal import Decimal

from pydantic import JsonValue

from models.base import Row


class SpanRow(Row):
    """One span of a trace."""

    table = "spans"
    key = ("trace_id", "span_id")

    trace_id: str
    span_id: str
    parent_id: str | None
    job_id: str
    """The evidence folder that holds it."""
    name: str
    kind: str | None
    started: datetime | None
    ended: datetime | None
    status: str
    message: str
    model: str | None
    input_tokens: int | None
    output_tokens: int | None
    cost_usd: Decimal | None
    attributes: dict[str, JsonValue]
