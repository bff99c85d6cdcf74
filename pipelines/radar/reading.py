"""Read and plan a candidate, as a run would, and run none of it."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urljoin

from selectolax.lexbor import LexborHTMLParser

from models.context import Context, Endpoints
from models.errors import FirstRunError, NoVerdict, Unreachable
from models.radar import Candidate, PackageFacts
from models.route import Page, Route, Source
from models.runbook import Runbook
from pipelines import sites
from pipelines.lookups import WEEK, Lookups
from pipelines.pages import registries
from pipelines.pages.load import load_route
from pipelines.quickstart.planning.plan import plan
from pipelines.quickstart.verdict import nothing_to_run
from pipelines.radar import canonical, shape
from pipelines.radar.tables import table


@dataclass(frozen=True)
class Read:
    candidate: Candidate
    canonical: str
    runbook: Runbook
    package: str | None
    facts: PackageFacts | None
    from_copy: bool
    """The page could not be fetched, and the search engine's copy was read."""


def read(context: Context, lookups: Lookups, candidate: Candidate, allow_hosts: Sequence[str]) -> Read:
    keyless, from_copy = context.model_copy(update={"endpoints": Endpoints()}), False
    try:
        route = load_route(keyless, [candidate.target], named=False, allow_hosts=allow_hosts)
    except NoVerdict as error:
        # A run can render what needs JavaScript, if it has the key. Radar does not pay for that.
        unrendered = context.endpoints.firecrawl and "JavaScript" in str(error)
        if not (candidate.text and (unrendered or isinstance(error, Unreachable))):
            raise NoVerdict("It needs JavaScript, which radar does not pay to run.") if unrendered else error from None
        page = Page(target=candidate.target, path="page.md", format="md", url=candidate.target)
        route, from_copy = Route(pages=(page,), sources=(Source(path=page.path, text=candidate.text),)), True
    runbook = plan(route)
    if reason := nothing_to_run(runbook):
        raise NoVerdict(reason)
    package = route.package or _subject(candidate, [*shape.installed(runbook), *runbook.assumes])
    return Read(candidate, _address(route), runbook, package, package_facts(context, lookups, package), from_copy)


def _subject(candidate: Candidate, packages: list[str]) -> str | None:
    """The package that a page is about: one that its address names, or else the first that is no mere tool."""
    named = [name for name in packages if name.partition(":")[2].lstrip("@") in candidate.target.lower()]
    return next(iter(named or [name for name in packages if name not in table()["tools"]]), None)


def package_facts(context: Context, lookups: Lookups, package: str | None) -> PackageFacts | None:
    with suppress(FirstRunError):
        if package:
            return lookups.once("registry", package, PackageFacts, lambda _: registries.facts(context, package), WEEK)
    return None


def _address(route: Route) -> str:
    """Where redirects led or, if it is on the same site, what the page gives as its canonical address."""
    page = route.pages[0]
    url = page.url or page.target
    if page.format == "html" and (link := LexborHTMLParser(route.sources[0].text).css_first("link[rel=canonical]")):
        with suppress(ValueError):
            stated = urljoin(url, link.attributes.get("href") or "")
            # Some sites give their front page as the canonical address of every page.
            if sites.of(stated) == sites.of(url) and re.search(r"/.", canonical.key(stated)):
                return canonical.key(stated)
    return canonical.key(url)
