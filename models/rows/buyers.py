from datetime import datetime

from models.base import Row


class CompanyRow(Row):
    """The owner of a site that was run or audited. Null is unknown."""

    table = "companies"
    key = ("id",)

    id: str
    """Its domain or, where that is unknown, its site."""
    domain: str | None
    sites: tuple[str, ...]
    name: str | None = None
    industry: str | None = None
    employees: str | None = None
    """A number or a range."""
    founded: int | None = None
    location: str | None = None
    source: str | None = None
    """`treg` or `exa`."""
    fit: str
    """`strong`, `possible`, `weak` or `unknown`."""
    plan: str | None
    rank: int


class CompanyFindingRow(Row):
    """The newest run of one of a company's pages, or the newest audit of one of its repositories."""

    table = "company_findings"
    key = ("kind", "id")

    company_id: str
    kind: str
    """`run` or `audit`."""
    id: str
    subject: str
    found: datetime
    proof: str | None
    """`proven fix`, `recorded break` or `stale docs`."""
