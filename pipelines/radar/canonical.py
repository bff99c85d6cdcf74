"""One spelling for all the addresses of a page."""

import re
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit, urlunsplit

from packaging.utils import canonicalize_name

from pipelines.pages.remote import github_source

TRACKING = re.compile(r"(?i)utm_\w+|ref|ref_src|source|fbclid|gclid|mc_\w+|_ga|_gl|highlight")
PACKAGE_PAGE = re.compile(r"(?i)https?://(?:www\.)?(pypi|npm)(?:js)?\.\w+/(?:project|package)/((?:@[\w.-]+/)?[\w.-]+)")
EDITION = re.compile(r"/(?:en(?:-us)?|latest|stable|current)(?=/|$)")
ENDING = re.compile(r"(?:/(?:index|readme))?(?:\.(?:html?|mdx?|rst))*/*$")


def target(address: str) -> str:
    """What to run: the address without its anchor and tracking, or the package that a registry's page is about."""
    if package := PACKAGE_PAGE.match(address := address.strip()):
        return f"{package[1].lower()}:{package[2]}"
    try:
        parts = urlsplit(address)
    except ValueError:
        return address
    if not parts.netloc:
        return address
    query = "&".join(pair for pair in parts.query.split("&") if not TRACKING.fullmatch(pair.partition("=")[0]))
    return urlunsplit((parts.scheme, parts.netloc, parts.path.replace(" ", "%20"), query, ""))


def key(address: str) -> str:
    address = target(address)
    registry, _, name = address.lower().partition(":")
    if registry in ("pypi", "npm"):
        return f"{registry}:{canonicalize_name(name) if registry == 'pypi' else name}"
    if source := github_source(address):
        repository = "/".join(source[0].split("/")[-4:-2])
        return "github.com/" + ENDING.sub("", f"{repository}/{source[1][0]}".lower())
    try:
        parts = urlsplit(address)
        host = (parts.hostname or "").removeprefix("www.") + ("" if parts.port in (None, 80, 443) else f":{parts.port}")
    except ValueError:
        return address
    path = ENDING.sub("", EDITION.sub("", re.sub("/+", "/", unquote(parts.path).lower())))
    query = urlencode(sorted(parse_qsl(parts.query)))
    return f"{host}{path}" + (f"?{query}" if query else "")
