"""The companies behind the sites that were run or audited. Nothing here is about a person."""

from datetime import datetime
from typing import Literal

from models.base import Money, Record, Stored

Proof = Literal["proven fix", "recorded break", "stale docs"]


class Company(Record):
    """What a service knows. None is unknown."""

    name: str
    industry: str | None = None
    employees: str | None = None
    """As the service gives it: a number or a range."""
    founded: int | None = None
    location: str | None = None
    source: Literal["treg", "exa"]


class Finding(Record):
    """The newest verdict on one page, or the newest audit of one repository."""

    kind: Literal["run", "audit"]
    id: str
    subject: str
    """The page's target, or the repository's address."""
    found: datetime
    proof: Proof | None
    detail: str | None = None


class Buyer(Record):
    key: str
    """The company's domain or, where that is unknown, the site."""
    domain: str | None
    sites: tuple[str, ...]
    company: Company | None
    findings: tuple[Finding, ...]
    """The strongest proof first."""
    fit: Literal["strong", "possible", "weak", "unknown"]
    plan: str | None
    why: str

    @property
    def proofs(self) -> tuple[Finding, ...]:
        return tuple(finding for finding in self.findings if finding.proof)


class BuyerList(Stored):
    buyers: tuple[Buyer, ...]
    """Best first. Those with no proof come last."""
    spent_usd: Money
    notes: tuple[str, ...] = ()

    @property
    def proven(self) -> tuple[Buyer, ...]:
        return tuple(buyer for buyer in self.buyers if buyer.proofs)
