from datetime import datetime
from decimal import Decimal

from models.base import Row


class LookupRow(Row):
    """A question that radar or the buyer list put to an outside service. Its calls are in `costs`, under its id."""

    table = "lookups"
    key = ("id",)

    id: str
    job: str
    """`radar` or `buyers`."""
    service: str
    question: str
    answered: datetime | None
    calls: int
    usd: Decimal
