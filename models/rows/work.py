from datetime import date, datetime

from models.base import Row


class WorkItemRow(Row):
    """An item of the work list, open or not."""

    table = "work_items"
    key = ("id",)

    id: str
    kind: str
    """Such as `broken_page`, `patch` or `audit_task`."""
    state: str
    """`open`, `snoozed`, `dismissed`, `sent` or `closed`."""
    project: str
    title: str
    score: int
    evidence: str
    file: str | None
    """The evidence's path in the home."""
    command: str
    opened: datetime
    seen: datetime
    """When the newest evidence was recorded."""
    closed: datetime | None
    snoozed_until: date | None
