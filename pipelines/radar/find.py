"""From what was asked for to candidates: a topic, packages, a file or the address of a list."""

import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import urlsplit

from models.context import Context
from models.errors import BadInput, NotFound
from models.radar import Candidate
from pipelines import exa, sheets
from pipelines.judges.meter import Meter
from pipelines.lookups import WEEK, Lookups
from pipelines.radar import packages, site_lists

WEB = re.compile(r"(?i)https?://")
FILE = re.compile(r"(?i)^(?:~|\.{0,2})/|\.(?:txt|in|csv|tsv|json|toml|xml|md)$")
EXA_RESULTS, EXA_MOST = 10, 100


class NeedsKey(BadInput):
    """Only a search can answer, and there is no key for one."""


def listed(path: Path) -> list[str]:
    """A file of things to ask for, one a line. A topic may hold commas."""
    lines = (sheets.COMMENT.sub("", sheets.BULLET.sub("", line.strip())) for line in sheets.read_text(path).split("\n"))
    return [entry for line in lines if not sheets.RULE.fullmatch(entry := line.strip(' \t",;'))]


def typed(words: Sequence[str], folder: Path) -> Sequence[str]:
    """Plain words without quotes are one topic, and so one search."""
    plain = (
        re.fullmatch(r"[\w.+#-]{1,99}", word) and not (FILE.search(word) or (folder / word).is_file()) for word in words
    )
    return [" ".join(words)] if all(plain) else words


def named_hosts(asked: Sequence[str]) -> tuple[str, ...]:
    """Who names a site's list has named that site, so its pages are read even on a private network."""
    try:
        named = [urlsplit(each) for each in asked if WEB.match(each)]
    except ValueError as error:
        raise BadInput(f"That is not a web address: {error}.") from None
    return tuple(f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}" for parts in named)


def candidates(
    context: Context, lookups: Lookups, asked: str, folder: Path, limit: int | None, allow_hosts: Sequence[str]
) -> list[Candidate]:
    """A relative path is counted from `folder`."""
    if WEB.match(asked):
        text = site_lists.download(asked, named=True, allow_hosts=allow_hosts)
        if re.match(r"(?i)\s*<(!doctype html|html)", text):
            raise BadInput("That address is a web page; name the site's sitemap.xml or llms.txt.")
        return site_lists.quickstarts(text, asked, allow_hosts)
    if re.match(r"(?i)(pypi|npm):", asked):
        return _of([packages.typed(name, "The list") for name in re.split(r"[,;\s]+", asked) if name])
    if len(asked) < 256 and (path := folder / Path(asked).expanduser()).is_file():
        text = sheets.read_text(path)
        if not text.lstrip().startswith("{") and (site_lists.is_one(text) or WEB.match(text.lstrip())):
            return site_lists.quickstarts(text, None, allow_hosts)
        return _of(packages.in_file(path, text))
    if FILE.search(asked):
        raise NotFound(f"{asked} is not a file.")
    return _search(context, lookups, " ".join(asked.lower().split()), min(limit or EXA_RESULTS, EXA_MOST))


def _of(names: list[str]) -> list[Candidate]:
    return [Candidate(target=name, via="registry") for name in names]


def _search(context: Context, lookups: Lookups, topic: str, results: int) -> list[Candidate]:
    if not (endpoint := context.endpoints.exa):
        raise NeedsKey(
            f"Searching for {topic!r} needs EXA_API_KEY; with no key, name packages (pypi:NAME, npm:NAME), "
            "a list of them, a requirements file, a package.json, a sitemap or an llms.txt."
        )

    def ask(meter: Meter) -> list[Candidate]:
        found = exa.search(endpoint, meter, "search", f"official quickstart or getting started guide: {topic}", results)
        # Anything but a web address would name a file on this machine.
        pages = [page for page in found if WEB.match(page.url or "")]
        return [Candidate(target=page.url, via="exa", title=page.title or "", text=page.text or "") for page in pages]

    return lookups.once(exa.SERVICE, f"{results} quickstarts for {topic}", list[Candidate], ask, WEEK)
