"""What is known about the company at a domain: from treg, or else from Exa, and paid for once."""

from collections.abc import Callable
from decimal import Decimal

from models.buyers import Company
from models.context import Context, Endpoint
from models.errors import NoVerdict
from pipelines import exa, sites
from pipelines.buyers import fields, treg
from pipelines.judges.meter import Meter
from pipelines.lookups import Lookups

EXA_RESULTS = 5


def company(
    context: Context, lookups: Lookups, domain: str, cap_usd: Decimal, note: Callable[[str], None]
) -> Company | None:
    """What is cached comes first, and is given even when its service's key is gone."""
    services = [
        service
        for service in (treg.SERVICE, exa.SERVICE)
        if getattr(context.endpoints, service) or lookups.has(service, domain)
    ]
    for service in sorted(services, key=lambda service: not lookups.has(service, domain)):

        def ask(meter: Meter, service: str = service) -> Company | None:
            endpoint = getattr(context.endpoints, service)
            if service == exa.SERVICE:
                return _from_exa(endpoint, meter, domain, cap_usd)
            return treg.enrich(endpoint, meter, domain, cap_usd, context.treg_org)

        try:
            if found := lookups.once(service, domain, Company | None, ask):
                return found
        except NoVerdict as error:
            note(str(error))
    return None


def _from_exa(endpoint: Endpoint, meter: Meter, domain: str, cap_usd: Decimal) -> Company | None:
    if cap_usd < exa.SEARCH_USD:
        raise NoVerdict(f"Exa was not asked, as a search costs ${exa.SEARCH_USD}, which is over the cap on a call.")
    for result in exa.search(endpoint, meter, "enrich", domain, EXA_RESULTS, category="company", contents=False):
        # It is a ranked search, so the best match may be another company.
        if (site := sites.of(result.url or "")) and site.domain == domain:
            for entity in (entity for entity in result.entities or () if entity.type == "company"):
                known = entity.properties
                size, place = known.workforce and known.workforce.total, known.headquarters and vars(known.headquarters)
                return fields.company(
                    exa.SERVICE, name=known.name, employees=size, founded=known.founded_year, location=place
                )
    return None
