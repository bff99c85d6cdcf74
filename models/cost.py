"""What the meter writes down."""

from datetime import datetime

from models.base import Money, Record


class Cost(Record):
    """One paid call, failed or not."""

    id: str
    at: datetime
    service: str
    purpose: str
    model: str | None = None
    input_tokens: int = 0
    """Cached tokens included."""
    output_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    usd: Money
    estimated: bool = False
    """True where the real charge is unknown, so the reserved worst case stands in for it."""
    failed: bool = False
