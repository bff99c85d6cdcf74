"""Whose site an address is on. A docs host or a code host is nobody's own domain."""

import re
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from urllib.parse import urlsplit

import tldextract

from pipelines.tables import tables_in

_hosts = partial(tables_in(Path(__file__).parent), "hosts")


@dataclass(frozen=True)
class Site:
    key: str
    """The same for all of one owner's pages: `acme.com`, `github.com/acme`, `acme.readthedocs.io`, `pypi:acme`."""
    name: str
    """What the owner goes by there."""
    domain: str | None = None
    """None on a host that others share, and for an address with no public name."""
    blog: bool = False


@cache
def _splitter() -> tldextract.TLDExtract:
    # The list of suffixes that the library ships, so that it fetches none.
    extra = _hosts()["by_subdomain"]
    return tldextract.TLDExtract(None, (), include_psl_private_domains=True, extra_suffixes=extra)


def of(target: str) -> Site | None:
    """None for a local file. A route is on its first page's site."""
    page = target.partition(" ")[0].partition("#")[0].lower()
    if package := re.fullmatch(r"(pypi|npm):(@?([^/]+)).*", page):
        return Site(f"{package[1]}:{package[2]}", package[3])
    try:
        parts = urlsplit(page)
    except ValueError:
        return None
    if parts.scheme not in ("http", "https") or not (host := (parts.hostname or "").strip(".")):
        return None
    return _on_the_web(host.removeprefix("www."), parts.path)


def _on_the_web(host: str, path: str) -> Site:
    hosts, first = _hosts(), path.strip("/").partition("/")[0]
    blog = any(f".{host}".endswith(f".{name}") for name in hosts["blogs"])
    if host == "raw.githubusercontent.com" or host.endswith(".github.io"):
        host, first = "github.com", host.split(".")[-3] if host.endswith(".io") else first
    if host in hosts["by_path"] + hosts["blogs"]:
        return Site(f"{host}/{first}", first.lstrip("@~"), blog=blog)
    split = _splitter()(host)
    if not (split.suffix and split.domain):
        return Site(host, host)
    owned = f"{split.domain}.{split.suffix}"
    if split.domain in hosts["nobody"]:
        return Site(f"{host}{path}".rstrip("/"), path.strip("/").rpartition("/")[2])
    shared = split.is_private or blog or split.suffix in hosts["by_subdomain"]
    return Site(owned, split.domain, None if shared else owned, blog)


def same_name(one: str, other: str) -> bool:
    """`acme`, `acme-ai`, `getacme` and `AcmeHQ` are one name."""
    return bool(_stems(one) & _stems(other))


def _stems(name: str) -> set[str]:
    bare = re.sub(r"[\W_]", "", name.lower())
    cut = {bare.removeprefix(word) for word in _hosts()["prefixes"]} | {bare}
    cut |= {stem.removesuffix(word) for stem in cut for word in _hosts()["suffixes"]}
    return {stem for stem in cut if len(stem) > 3 or (stem and stem == bare)}


def has_public_name(host: str) -> bool:
    """False for an IP address, and for a name such as `localhost` or `wiki.corp` that only one network knows."""
    return bool(_splitter()(host).suffix)
