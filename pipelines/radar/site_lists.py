"""The quickstarts in a sitemap or an llms.txt."""

import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from urllib.parse import urljoin

from models.errors import BadInput, OverLimit
from models.radar import Candidate
from pipelines import sheets, sites
from pipelines.pages.remote import check_status
from pipelines.radar.tables import table
from pipelines.sandbox.addresses import fetch
from pipelines.text import decode

MAX_SITEMAPS = 20
# Two tags are all that is wanted, and a pattern expands no entity.
LOCATION = re.compile(r"<(?:(?!image:|video:)\w+:)?loc>\s*(?:<!\[CDATA\[)?\s*([^<\s]+?)\s*(?:\]\]>)?\s*</")
SITEMAP = re.compile(r"<(?:\w+:)?(urlset|sitemapindex)\b")
LINK = re.compile(r"\[([^\[\]\n]*)\]\(<?([^()\s<>]+)>?[^()\n]*\)")
BARE_ADDRESS = re.compile(r"https?://[^\s,;<>\"']+")


def is_one(text: str) -> bool:
    return bool(SITEMAP.search(text) or LINK.search(text))


def download(url: str, *, named: bool, allow_hosts: Sequence[str]) -> str:
    reply = fetch(url, named=named, allow_hosts=allow_hosts, max_bytes=sheets.MAX_BYTES)
    check_status(reply.status, url)
    if not reply.body.startswith(b"\x1f\x8b"):
        return decode(reply.body)
    try:
        body = zlib.decompressobj(wbits=31).decompress(reply.body, sheets.MAX_BYTES + 1)
    except zlib.error:
        raise BadInput(f"{url} is a damaged archive.") from None
    if len(body) > sheets.MAX_BYTES:
        raise OverLimit(f"{url} unpacks to more than the limit of {sheets.MAX_BYTES // 1_000_000} MB.")
    return decode(body)


def quickstarts(text: str, url: str | None, allow_hosts: Sequence[str]) -> list[Candidate]:
    """The pages whose address or title reads like a quickstart's, likeliest first. `url` is the list's own."""
    links = [link for link in _links(text, url, allow_hosts) if re.match(r"(?i)https?://", link[1])]
    home = sites.of(url or (links[0][1] if links else ""))
    cues = [re.compile(pattern, re.IGNORECASE) for pattern in table()["quickstart_cues"]]
    found = []
    for title, address in links:
        path = address.partition("://")[2].partition("/")[2]
        words = f"{title} {path}"
        if (place := next((n for n, cue in enumerate(cues) if cue.search(words)), None)) is not None:
            own = sites.of(address) == home
            found.append((place, Candidate(target=address, title=title, via="site" if own else "link")))
    return [candidate for _, candidate in sorted(found, key=lambda pair: pair[0])]


def _links(text: str, url: str | None, allow_hosts: Sequence[str]) -> Iterator[tuple[str, str]]:
    if not (kind := SITEMAP.search(text)):
        for title, address in LINK.findall(text) or [("", address) for address in BARE_ADDRESS.findall(text)]:
            with suppress(ValueError):
                yield title, urljoin(url or "", address)
        return
    texts = [text]
    if kind[1] == "sitemapindex":
        if len(parts := _locations(text)) > MAX_SITEMAPS:
            raise OverLimit(f"The index lists more than the limit of {MAX_SITEMAPS} sitemaps; name one of them.")
        texts = [download(part, named=False, allow_hosts=allow_hosts) for part in parts]
    yield from (("", address) for each in texts for address in _locations(each))


def _locations(text: str) -> list[str]:
    return [address.replace("&amp;", "&").replace("&apos;", "'") for address in LOCATION.findall(text)]
