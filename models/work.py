"""The work list: what is open, and what people have said about it."""

from datetime import date, datetime
from typing import Literal

from models.base import Record, Stored

Mark = Literal["dismissed", "sent", "snoozed"]


class Item(Record):
    id: str
    kind: str
    project: str
    title: str
    score: int
    evidence: str
    file: str | None
    """The evidence's path in the home."""
    command: str
    """What to type next."""
    opened: datetime
    seen: datetime
    """When the newest evidence was recorded."""
    closed: datetime | None = None
    new: bool = True
    """`firstrun work` has not shown it yet."""
    mark: Mark | None = None
    until: date | None = None
    """The day on which a snoozed item comes back."""

    @property
    def state(self) -> str:
        return "closed" if self.closed else self.mark or "open"


class WorkList(Stored):
    items: tuple[Item, ...] = ()
    """Ranked, with closed and marked ones last."""

    @property
    def open(self) -> tuple[Item, ...]:
        return tuple(item for item in self.items if item.state == "open")
