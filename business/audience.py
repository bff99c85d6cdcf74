"""What a site may show. A thing is private unless it is known to be public."""

import re
from collections.abc import Sequence
from fnmatch import fnmatch
from importlib.resources import files
from pathlib import Path
from urllib.parse import urlsplit

from pipelines import sites

NEXT_PAGE = re.compile(r" (?=/|[A-Za-z]:\\|https?://|pypi:|npm:)")


class Audience:
    def __init__(self, *, internal: bool, publish: Sequence[str] = ()) -> None:
        self.internal = internal
        self._asked = {name: _spellings(name) for name in publish}
        self._examples = Path(str(files("firstrun")), "examples").resolve()
        self.unused = set(publish)
        """The names in `publish` that nothing has matched yet."""

    def sees_page(self, target: str, account: str | None) -> bool:
        """A customer's page is private even on the open web, as it tells who the customers are."""
        seen = [self._named(page) or (not account and self._public(page)) for page in NEXT_PAGE.split(target)]
        return self.internal or all(seen)

    def sees_audit(self, repo: str, url: str | None) -> bool:
        """Git may have read the repository with the user's credentials, so none is known to be public."""
        return self._named(repo) or self._named(url or repo) or self.internal

    def _named(self, subject: str) -> bool:
        matches = {name for name, spellings in self._asked.items() if any(_covers(s, subject) for s in spellings)}
        self.unused -= matches
        return bool(matches)

    def _public(self, page: str) -> bool:
        if page.startswith(("pypi:", "npm:")) or Path(page.partition("#")[0]).parent == self._examples:
            return True
        try:
            url = urlsplit(page)
        except ValueError:
            return False
        # A query may be a token that opens the page.
        plain = url.scheme in ("http", "https") and "@" not in url.netloc and not url.query
        return plain and sites.has_public_name(url.hostname or "")


def _spellings(name: str) -> list[str]:
    typed = name.strip()
    return [typed.rstrip("/"), str(Path(typed).expanduser().resolve())] if typed else []


def _covers(name: str, subject: str) -> bool:
    return bool(name) and (subject == name or subject.startswith((f"{name}/", f"{name}#")) or fnmatch(subject, name))
