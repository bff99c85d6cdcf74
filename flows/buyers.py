"""List the companies behind the sites that were run or audited."""

from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path

from business import buyers, tiers
from flows import lake
from flows.loading import load_pending
from models.buyers import BuyerList, Finding
from models.context import Context
from pipelines import evidence, sites
from pipelines.buyers import enrich, owners
from pipelines.lookups import Lookups

FILE = Path("buyers/list/buyers.json")
CALL_CAP_USD = Decimal("0.01")


def current(
    context: Context, *, budget_usd: Decimal | None = None, call_cap_usd: Decimal | None = None, fresh: bool = False
) -> BuyerList:
    """The caller loads it into the lake."""
    given, cap = tiers.assumptions(context.home), CALL_CAP_USD if call_cap_usd is None else call_cap_usd
    lookups = Lookups(context.home, "buyers", context.max_cost_usd if budget_usd is None else budget_usd, fresh=fresh)
    load_pending(context)
    findings = [Finding.model_validate(row) for row in lake.ask(context, "findings")]
    owned, domains = _by_owner(context, lookups, findings)
    notes, rated = list(_caveats(context, findings)), []
    # The budget goes first to those that there is proof for.
    for key in sorted(owned, key=lambda key: (not any(finding.proof for _, finding in owned[key]), key)):
        domain = key if key in domains else None
        company = enrich.company(context, lookups, domain, cap, notes.append) if domain else None
        rated.append(
            buyers.rated(
                given, key, domain, (site for site, _ in owned[key]), company, [found for _, found in owned[key]]
            )
        )
    listed = BuyerList(buyers=buyers.ranked(rated), spent_usd=lookups.spent_usd, notes=tuple(dict.fromkeys(notes)))
    evidence.save(context.home / FILE, listed)
    return listed


def _by_owner(
    context: Context, lookups: Lookups, findings: list[Finding]
) -> tuple[dict[str, list[tuple[str, Finding]]], set[str]]:
    """Each finding and its site, under its company's domain or else that site; and which keys are domains."""
    on_site: dict[sites.Site, list[Finding]] = defaultdict(list)
    for finding in sorted(findings, key=lambda finding: finding.id):
        if site := sites.of(finding.subject):
            on_site[site].append(finding)
    owned, domains = defaultdict[str, list[tuple[str, Finding]]](list), set()
    for site, found in on_site.items():
        runs = [context.home / "runs" / finding.id for finding in found if finding.kind == "run"]
        if domain := owners.domain(context, lookups, site, found[0].subject, runs):
            domains.add(domain)
        owned[domain or site.key] += [(site.key, finding) for finding in found]
    return owned, domains


def _caveats(context: Context, findings: list[Finding]) -> Iterator[str]:
    local = sum(sites.of(finding.subject) is None for finding in findings)
    if local < len(findings) and not (context.endpoints.treg or context.endpoints.exa):
        yield "With no TREG_TOKEN or EXA_API_KEY, no company was looked up."
    if local:
        yield f"Local pages and repositories are on no site, and are left out ({local})."
