"""The buyer list, to read or to export."""

from collections.abc import Sequence
from pathlib import Path

from models.buyers import Buyer, BuyerList
from models.money import dollars
from reports.exports import Link, Table

COLUMNS = (
    *("Company", "Domain", "Fit", "Plan", "Proof", "Page", "Run", "Findings"),
    *("Where", "Found", "Employees", "Industry", "Founded", "Location", "Source", "Why"),
)
ON_SCREEN = 8
UNKNOWN = "unknown"


def headline(listed: BuyerList) -> str:
    return f"Companies with proof: {len(listed.proven)} of {len(listed.buyers)}. Spent {dollars(listed.spent_usd)}."


def table(buyers: Sequence[Buyer], home: Path) -> Table:
    return Table("Buyers", COLUMNS, [_row(buyer, home) for buyer in buyers])


def _row(buyer: Buyer, home: Path) -> list[object]:
    best = buyer.findings[0]
    known = dict(buyer.company or {})
    name, *facts = (known.get(name) or UNKNOWN for name in ("name", "employees", "industry", "founded", "location"))
    report = Link(best.id, (home / f"{best.kind}s" / best.id / "report.md").as_uri())
    return [
        *(name, buyer.domain or UNKNOWN, buyer.fit, buyer.plan or UNKNOWN, best.proof or "none", best.subject, report),
        *(len(buyer.proofs), best.detail, best.found.date(), *facts, known.get("source"), buyer.why),
    ]


def on_screen(whole: Table) -> list[list[object]]:
    return [[cell.text if isinstance(cell, Link) else cell for cell in row[:ON_SCREEN]] for row in whole.rows]
