"""Finding the file that an include names, and the part of it that is meant."""

import posixpath
import re
import textwrap
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

from pipelines.pages import limits
from pipelines.pages.document import Block, split_lines

Fetch = Callable[[str], str | None]
"""The text of a path under the route's root, or None."""

# They lie inside a repository, but hold credentials and are no part of its docs.
PRIVATE = re.compile(
    r"(?i)(^|/)\.(git|git-credentials|npmrc|pypirc|netrc|ssh|aws|docker/config\.json|kube|gnupg|envrc"
    r"|env(\.(?!(example|sample|template|dist)$)[^/]+)?)(/|$)"
)
# A page with none of these includes nothing, and need not be read for its includes.
MARKERS = re.compile(r"""(?i)include(\s?::|\})|\{[%{][-#\s]*include|8<|\{[!*]|<<<|file=|\sfrom\s+\\?['"]""")


@dataclass
class Excerpt:
    path: str
    line: int
    text: str

    def as_block(self, language: str = "", caption: str = "") -> Block:
        language = language or posixpath.splitext(self.path)[1].lstrip(".")
        return Block(
            text=self.text, file=self.path, line=self.line, origin="include", language=language, caption=caption
        )


def missing(name: str, file: str, line: int) -> Block:
    return Block(text=name, file=file, line=line, origin="missing")


class Includes:
    def __init__(self, page: str, fetch: Fetch) -> None:
        self._page, self._fetch = page, fetch
        self._open = [page]
        self._count = self._size = 0

    def find(self, name: str, origin: str, options: Mapping[str, str] | None = None) -> Excerpt | None:
        self._count += 1
        limits.check(self._count, limits.INCLUDES, "includes", self._page)
        for path in _candidates(name, origin, self._page):
            if path not in self._open and (text := self._fetch(path)) is not None:
                self._size += len(text)
                limits.check(self._size, limits.PAGE_BYTES, "bytes of included text", self._page)
                limits.check_lines(text, path)
                return _cut(path, split_lines(text), options or {})
        return None

    @contextmanager
    def inside(self, path: str) -> Iterator[None]:
        limits.check(len(self._open), limits.INCLUDE_DEPTH, "includes inside one another", self._page)
        self._open.append(path)
        yield
        self._open.pop()


def _candidates(name: str, origin: str, page: str) -> list[str]:
    """Each tool has its own base folder, which is always the page's folder or one above it."""
    name = re.sub(r"^(@site|@|~|<rootDir>)?/+", "", name.strip())
    if not name or "://" in name or "\0" in name:
        return []
    folders = []
    for start in (origin, page):
        parts = start.split("/")[:-1]
        folders += ["/".join(parts[:depth]) for depth in range(len(parts), -1, -1)]
    paths = (posixpath.normpath(posixpath.join(folder, name)) for folder in folders)
    return [path for path in dict.fromkeys(paths) if path.split("/")[0] != ".." and not PRIVATE.search(path)]


def _cut(path: str, lines: list[str], options: Mapping[str, str]) -> Excerpt | None:
    numbered = list(enumerate(lines, 1))
    if name := options.get("pyobject"):
        numbered = _definition(numbered, name.rpartition(".")[2])
    if name := options.get("section"):
        options = {"start-after": f"[start:{name}]", "end-before": f"[end:{name}]"}
    for option, shift in (("start-after", 1), ("start-at", 0), ("end-before", 0), ("end-at", 1)):
        if marker := options.get(option):
            found = next((index for index, (_, line) in enumerate(numbered) if marker in line), None)
            if found is None:
                return None
            numbered = numbered[found + shift :] if option.startswith("start") else numbered[: found + shift]
    if ranges := re.findall(r"(?=[\d:-])(\d{0,9})([-:]?)(\d{0,9})", options.get("lines", "")[:200]):
        spans = [(int(low or 1), int(high or len(lines)) if dash else int(low)) for low, dash, high in ranges]
        numbered = [pair for at, pair in enumerate(numbered, 1) if any(low <= at <= high for low, high in spans)]
    if not numbered:
        return None
    return Excerpt(path, numbered[0][0], textwrap.dedent("\n".join(line for _, line in numbered)))


def _definition(numbered: list[tuple[int, str]], name: str) -> list[tuple[int, str]]:
    opening = re.compile(rf"( *)(?:async def|def|class) {re.escape(name)}\b")
    for start, (_, line) in enumerate(numbered):
        if match := opening.match(line):
            outer = re.compile(rf" {{0,{len(match[1])}}}[^\s)]")
            end = next((at for at in range(start + 1, len(numbered)) if outer.match(numbered[at][1])), None)
            while start and numbered[start - 1][1].lstrip().startswith("@"):
                start -= 1
            return numbered[start:end]
    return []
