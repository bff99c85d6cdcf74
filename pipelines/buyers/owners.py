"""The domain of the company behind a site on a shared host. With no evidence it stays unknown."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from urllib.parse import quote

import httpx

from models.context import Context, Endpoint
from models.errors import FirstRunError, ServiceFailed
from pipelines import github, sites
from pipelines.lookups import WEEK, Lookups
from pipelines.quickstart.run_folder import RunFolder
from pipelines.radar.reading import package_facts
from pipelines.sites import Site

ADDRESS = re.compile(r"https?://[\w.-]+")


def domain(context: Context, lookups: Lookups, site: Site, target: str, runs: Iterable[Path]) -> str | None:
    """`runs` are the folders of the site's runs, whose pages may link to their owner."""
    if site.domain or site.blog:
        return site.domain
    known = [site]
    if target.startswith(("pypi:", "npm:")) and (facts := package_facts(context, lookups, re.split("[ #]", target)[0])):
        known += [linked for linked in map(sites.of, facts.links) if linked and not linked.blog]
    return next(filter(None, _candidates(context, lookups, known, runs)), None)


def _candidates(context: Context, lookups: Lookups, known: list[Site], runs: Iterable[Path]) -> Iterator[str | None]:
    yield from (site.domain for site in known)
    if endpoint := context.endpoints.github:
        for name in (site.name for site in known if site.key.startswith("github.com/")):
            with suppress(FirstRunError):
                home = lookups.once("github", name, str, partial(_home_page, endpoint, name), 4 * WEEK)
                yield found.domain if (found := sites.of(home)) else None
    # A package may be named after the service that it wraps, so only an account's or a docs site's name counts.
    names = [site.name for site in known if ":" not in site.key]
    for linked in (site for folder in runs for site in _linked(folder)):
        if any(sites.same_name(name, linked.name) for name in names):
            yield linked.domain


def _linked(folder: Path) -> list[Site]:
    with suppress(FirstRunError):
        if route := RunFolder(folder).route:
            addresses = dict.fromkeys(address for source in route.sources for address in ADDRESS.findall(source.text))
            return [site for site in map(sites.of, addresses) if site]
    return []


def _home_page(endpoint: Endpoint, name: str, _: object) -> str:
    """Only an organization's. A person's account is never looked up."""
    try:
        reply = github.get(endpoint, f"orgs/{quote(name, safe='')}")
        home = "" if reply.status_code == 404 else str(reply.raise_for_status().json().get("blog") or "")
    except (httpx.HTTPError, httpx.InvalidURL, ValueError, AttributeError):
        raise ServiceFailed(f"GitHub did not say whose {name} is.") from None
    return home if "://" in home or not home else f"https://{home}"
