"""The bill for one run or audit, and the hashes that let anyone check it."""

from datetime import datetime
from typing import Literal

from models.base import Money, Record, Stored
from models.cost import Cost

Stamp = Literal["Verified", "Passed as written", "Not verified"]


class Cap(Record):
    tier: str
    cap_usd: Money
    assumed: bool = False
    """The cap is the assumed median, not a figure that follows from a price or from measured runs."""


class CapShare(Cap):
    share: float | None
    """Model use over the cap. None where the cap is zero."""


class PriceList(Stored):
    """`prices.json`: the prices in force when a job ended."""

    compute_usd: Money
    caps: tuple[Cap, ...]


class Job(Record):
    """What is billed."""

    id: str
    kind: Literal["run", "audit"]
    subject: str
    at: datetime
    account: str | None = None
    tier: str | None = None
    calls: tuple[Cost, ...]
    cap_usd: Money | None = None
    """The cap that the job ran under."""
    verified: bool
    stamp: Stamp
    why: str

    @property
    def worked(self) -> bool:
        return self.stamp != "Not verified"


class Receipt(Job, Stored):
    model_usd: Money
    compute_usd: Money
    """A flat list price for each run, and so always an estimate."""
    total_usd: Money
    estimated: bool
    """Some call's real charge is unknown, and its worst case is billed."""
    caps: tuple[CapShare, ...]
    evidence: dict[str, str]
    """The SHA-256 of each file, by its path in the folder."""
    sha256: str = ""
    """Of every other field, as compact ASCII JSON with sorted keys."""


class Problem(Record):
    file: str
    what: str


class ReceiptCheck(Record):
    id: str | None
    intact: bool
    problems: tuple[Problem, ...]
    files_checked: int = 0
    added: tuple[str, ...] = ()
    """Files that came after the receipt, and that it says nothing about."""
    warehouse: Literal["matches", "differs", "no_copy"] = "no_copy"
