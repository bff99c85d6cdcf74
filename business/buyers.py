"""Rate each company's fit for the plans, and rank them."""

import re
from collections.abc import Iterable, Sequence
from typing import get_args

from models.buyers import Buyer, Company, Finding, Proof
from models.pricing import Assumptions

STRENGTH = (*get_args(Proof), None)
FITS = ("strong", "possible", "unknown", "weak")


def rated(
    given: Assumptions,
    key: str,
    domain: str | None,
    sites: Iterable[str],
    company: Company | None,
    findings: Sequence[Finding],
) -> Buyer:
    ordered = sorted(findings, key=lambda found: (STRENGTH.index(found.proof), -found.found.timestamp(), found.id))
    size, pages = headcount(company.employees if company else None), sum(found.kind == "run" for found in findings)
    fit, plan, why = "unknown", None, "Its size is unknown."
    if size is not None:
        tiers = sorted(given.tiers.items(), key=lambda pair: pair[1].price_usd)
        by_size = max((n for n, (_, tier) in enumerate(tiers) if size >= tier.from_employees), default=0)
        by_pages = next((n for n, (_, tier) in enumerate(tiers) if pages <= tier.quickstarts), len(tiers) - 1)
        plan, tier = tiers[max(by_size, by_pages)]
        can_pay = bool(tiers[by_size][1].price_usd)
        fit = "weak" if not tier.price_usd else "strong" if can_pay and ordered[0].proof else "possible"
        why = f"Staff: at least {size:,}. Pages run: {pages}."
    about = {"key": key, "domain": domain, "sites": sorted(set(sites)), "company": company, "findings": ordered}
    return Buyer.model_validate(about | {"fit": fit, "plan": plan, "why": why})


def headcount(employees: str | None) -> int | None:
    """The low end of `51-200`, `1,001-5,000`, `10K+` or `<10`."""
    found = re.search(
        r"(?i)(<|under |less than |fewer than |up to )?\s*(\d{1,9})(\.\d)?\s*(k\b)?",
        re.sub(r"(?<=\d)[,. ](?=\d{3}\b)", "", employees or ""),
    )
    if not found:
        return None
    return 1 if found[1] else int(float(found[2] + (found[3] or "")) * (1000 if found[4] else 1)) or None


def ranked(buyers: Iterable[Buyer]) -> tuple[Buyer, ...]:
    def place(buyer: Buyer) -> tuple[object, ...]:
        strength = STRENGTH.index(buyer.findings[0].proof)
        return not buyer.proofs, FITS.index(buyer.fit), strength, -len(buyer.proofs), buyer.key

    return tuple(sorted(buyers, key=place))
