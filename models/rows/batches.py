from datetime import datetime
from decimal import Decimal

from models.base import Row


class BatchRow(Row):
    """One run of a list of targets."""

    table = "batches"
    key = ("id",)

    id: str
    tag: str | None
    started: datetime
    finished: datetime | None
    pages: int
    budget_usd: Decimal
    spent_usd: Decimal
    """With the allowances of lost workers."""
    exit_code: int | None


class BatchPageRow(Row):
    """One line of a batch's list, whether it ran or not."""

    table = "batch_pages"
    key = ("batch", "n")

    batch: str
    n: int
    target: str
    account: str | None
    state: str
    """`finished`, `held` (not due), `refused` (no page), `fault`, `waiting` or `running`."""
    run_id: str | None
    tries: int
    detail: str
    spent_usd: Decimal
