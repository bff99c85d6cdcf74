"""Pages on the network: a web address, a GitHub page, or a registry's README."""

import posixpath
import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING
from urllib.parse import quote, unquote, urlsplit

from models.context import Context
from models.errors import BadInput, NoVerdict, Unreachable
from models.route import Source
from pipelines.masking import mask_url_passwords
from pipelines.pages import limits, obstacles
from pipelines.pages.origin import FORMATS, Origin, format_of
from pipelines.sandbox.addresses import Fetched, fetch
from pipelines.text import decode

if TYPE_CHECKING:
    from pipelines.judges.meter import Meter

RAW = "https://raw.githubusercontent.com"
GITHUB = re.compile(
    r"https?://(?:(?:www\.)?github\.com/(?P<repo>[\w.-]+/[\w.-]+?)(?:\.git)?"
    r"(?:/(?P<view>blob|tree|raw)/(?P<ref>[^/]+)(?P<path>/[^?]*)?)?"
    r"|raw\.githubusercontent\.com/(?P<raw_repo>[\w.-]+/[\w.-]+)/(?:refs/\w+/)?(?P<raw_ref>[^/]+)(?P<raw_path>/[^?]+))"
    r"/?(?:\?.*)?$"
)
READMES = ("README.md", "README.rst", "readme.md", "Readme.md", "README")


def origin(context: Context, target: str, *, named: bool, allow_hosts: Sequence[str], meter: "Meter | None") -> Origin:
    if re.match(r"(?i)(pypi|npm):", target):
        from pipelines.pages import registries

        return registries.readme(context, target)
    try:
        if not urlsplit(target).hostname:
            raise ValueError(target)
    except ValueError:
        raise BadInput(f"{mask_url_passwords(target)} is not a web address.") from None
    if source := github_source(target):
        return in_repository(target, *source, named=named)
    return _web_page(context, target, named, allow_hosts, meter)


def github_source(url: str) -> tuple[str, tuple[str, ...]] | None:
    """The address under which a GitHub page's repository is served raw, and the paths that the page may have."""
    if not (match := GITHUB.match(url)):
        return None
    base = f"{RAW}/{match['repo'] or match['raw_repo']}/{match['ref'] or match['raw_ref'] or 'HEAD'}/"
    path = posixpath.normpath(unquote(match["path"] or match["raw_path"] or "/")).strip("/")
    is_file = match["view"] in ("blob", "raw") or match["raw_path"]
    return base, (path,) if is_file else tuple(posixpath.join(path, name) for name in READMES)


def in_repository(target: str, base: str, paths: tuple[str, ...], *, named: bool) -> Origin:
    neighbour = _reader(base, named)
    for path in paths:
        if source := neighbour(path):
            return Origin(target, source, format_of(path, source.text), base + quote(path), neighbour=neighbour)
    raise NoVerdict(f"{target} has no page to read; check the address, and that the repository is public.")


def _reader(base: str, named: bool) -> Callable[[str], Source | None]:
    def read(path: str) -> Source | None:
        reply = fetch(base + quote(path), named=named, max_bytes=limits.PAGE_BYTES)
        if reply.status == 404:
            return None
        check_status(reply.status, base + path)
        return Source(path=path, text=decode(reply.body))

    return read


def check_status(status: int, url: str) -> None:
    shown = mask_url_passwords(url)
    if status in (401, 403):
        raise NoVerdict(
            f"{shown} asks for a login or turns robots away (HTTP {status}); save the page and name the file."
        )
    if status == 429 or status >= 500:
        raise Unreachable(f"{shown} answered HTTP {status}; try again later.")
    if not 200 <= status < 300:
        raise NoVerdict(f"{shown} answered HTTP {status}; check the address.")


def _web_page(context: Context, target: str, named: bool, allow_hosts: Sequence[str], meter: "Meter | None") -> Origin:
    reply = fetch(target, named=named, allow_hosts=allow_hosts, max_bytes=limits.PAGE_BYTES)
    check_status(reply.status, target)
    shown, url, text = mask_url_passwords(target), mask_url_passwords(reply.url), decode(reply.body)
    if "\0" in text or re.match(r"image/|audio/|video/|application/(pdf|zip)", reply.content_type):
        raise NoVerdict(f"{shown} is not a page of text.")
    path = _path(reply)
    form = "html" if "html" in reply.content_type else format_of(path, text)
    if form == "html" and obstacles.needs_javascript(text, shown, reply.url):
        if not context.endpoints.firecrawl:
            raise NoVerdict(
                f"{shown} needs JavaScript to show its text; set FIRECRAWL_API_KEY, or name its source file."
            )
        from pipelines.pages import rendering

        text, form = rendering.markdown(context, context.endpoints.firecrawl, url, meter), "md"
    return Origin(shown, Source(path=path, text=text), form, url)


def _path(reply: Fetched) -> str:
    """A name for the page in reports and patches."""
    parts = [part for part in re.split(r"[/\\]", unquote(urlsplit(reply.url).path)) if part.strip(".")]
    name = re.sub(r"[^\w.+-]", "_", parts[-1])[:100] if parts else "index"
    is_named = posixpath.splitext(name)[1].lower() in FORMATS
    return name if is_named or "html" not in reply.content_type else f"{name}.html"
