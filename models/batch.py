"""The record of a batch of pages."""

from datetime import datetime
from decimal import Decimal
from typing import Literal

from models.base import Money, Record, Stored
from models.config import Labels
from models.cost import Cost
from models.run import EXIT_CODES, Outcome, Status

PageState = Literal["waiting", "running", "finished", "held", "refused", "fault"]
EXIT_PRIORITY = (1, 4, 2, 3)
"""Broken docs come first, so that one mistyped line cannot hide them."""


class Entry(Record):
    """One line of a list of targets."""

    target: str
    labels: Labels = Labels()
    cap_usd: Money | None = None
    held: str | None = None
    """Why it is not due."""
    refused: str | None = None
    """What is wrong with the line."""


class Try(Record):
    """One handing-out of a page. It is written down before the page can spend anything."""

    run_id: str
    allowance_usd: Money
    remote: bool = False
    spent_usd: Money | None = None
    """None until the run has come back."""


class BatchPage(Stored):
    n: int
    target: str
    labels: Labels
    cap_usd: Money
    state: PageState = "waiting"
    tries: tuple[Try, ...] = ()
    status: Status | None = None
    outcome: Outcome | None = None
    detail: str = ""
    seconds: float = 0
    short_of_cap: bool = False
    """The batch's budget could not give it its whole cap."""
    lost: tuple[Cost, ...] = ()
    """The allowance of each try whose worker never answered."""

    @property
    def open(self) -> bool:
        return self.state in ("waiting", "running")

    @property
    def run_id(self) -> str | None:
        return self.tries[-1].run_id if self.status else None

    @property
    def spent_usd(self) -> Decimal:
        return sum((attempt.spent_usd or Decimal(0) for attempt in self.tries), Decimal(0))

    @property
    def committed_usd(self) -> Decimal:
        """What is spent, and what a try that is still out may spend."""
        return sum((attempt.allowance_usd for attempt in self.tries if attempt.spent_usd is None), self.spent_usd)

    @property
    def result(self) -> str:
        return self.outcome or self.state

    @property
    def exit_code(self) -> int:
        return EXIT_CODES[self.outcome] if self.outcome else {"held": 0, "refused": 2}.get(self.state, 4)


class Batch(Stored):
    """`batch.json`."""

    id: str
    tag: str | None
    budget_usd: Money
    started: datetime
    finished: datetime | None = None
    pages: tuple[BatchPage, ...]

    @property
    def spent_usd(self) -> Decimal:
        return sum((page.spent_usd for page in self.pages), Decimal(0))

    @property
    def exit_code(self) -> int:
        codes = {page.exit_code for page in self.pages}
        return next((code for code in EXIT_PRIORITY if code in codes), 0)


class Change(Record):
    target: str
    account: str | None
    run_id: str


class Changes(Record):
    """A batch's verdicts against each page's verdict in the batch before."""

    newly_broken: tuple[Change, ...] = ()
    newly_fixed: tuple[Change, ...] = ()
    still_broken: tuple[Change, ...] = ()
    flaky: tuple[Change, ...] = ()


class Summary(Record):
    batch: Batch
    resumed: bool
    changes: Changes
    notes: tuple[str, ...] = ()


class Side(Record):
    """The latest run of each page under one tag."""

    tag: str
    pages: int
    pages_finished: int
    pages_working: int
    steps_recovered: int
    fixes_proven: int
    cost_usd: Money
    seconds: float


class Difference(Record):
    target: str
    account: str | None
    before: str | None
    after: str | None


class Comparison(Record):
    before: Side
    after: Side
    differences: tuple[Difference, ...]
