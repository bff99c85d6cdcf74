"""The pages of a snapshot: which are live, what they mention, and what they mentioned before."""

import re
from collections.abc import Sequence
from functools import cache, cached_property, lru_cache
from typing import Any

from models.errors import OverLimit
from pipelines.audit import paths, words
from pipelines.audit.knowledge import pattern
from pipelines.audit.mentions import Mention, mentions
from pipelines.audit.snapshot import Snapshot

MAX_PAGES = 20_000
BESIDE, REACH = 3, 400
"""A mention is known again by this many words on each side, which are looked for within this many bytes."""
CHANGELOG, PROPOSAL = "a changelog", "a dated post or proposal"
HEADING = re.compile(r"^(?:#+ |[=~-]{4,}\r?$)", re.MULTILINE)
VERSION_HEADING = re.compile(r"^#+ \W*(?:\w+ )?v?\d+\.\d+\.\d|^(?:\w+ )?v?\d+\.\d+\.\d.*\n[=~-]{4}", re.MULTILINE)
CITED_LINE = re.compile(r"\.(?:py|[jt]sx?|go|rs):\d+(?:[-–]\d+)?`")
"""Notes that cite the code by its lines are about one day's code."""
DRAWN = re.compile(r"^\s*(?:\.\. auto(?:module|class|summary)::|:::) +([\w.]+)", re.MULTILINE)


class Docs:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot, self.memo = snapshot, snapshot.memo
        self.mentions = cache(self._mentions)
        self._all_text = lru_cache(maxsize=8)(self._text_at)
        every = snapshot.files("page")
        self.skipped = paths.skipped(every)
        if len(every) - len(self.skipped) > MAX_PAGES:
            raise OverLimit(f"The repository has more pages than the limit of {MAX_PAGES:,}.")
        self.current = {path: blob for path, blob in every.items() if path not in self.skipped}
        """What can document a name. A page that is generated or excluded does that too."""
        self.skipped |= {path: reason for path in self.current if (reason := self._facts(path)[0])}
        self.current = {path: blob for path, blob in self.current.items() if self.skipped.get(path) != CHANGELOG}
        self.skipped |= {path: "excluded" for path in self.current if snapshot.excluded(path)}
        self.live = {path: blob for path, blob in self.current.items() if path not in self.skipped}

    def _facts(self, path: str) -> tuple[str, tuple[str, ...], tuple[tuple[Any, ...], ...]]:
        blob = self.current[path]
        return self.memo.get(f"page {blob} {path}", lambda: _facts(self.snapshot.text(blob), path))

    def _mentions(self, path: str) -> list[Mention]:
        return list(map(Mention._make, self._facts(path)[2]))

    @cached_property
    def drawn(self) -> set[str]:
        """The modules and classes whose reference is drawn from the code, with `--` if the flags are."""
        return {name for path in self.current for name in self._facts(path)[1]}

    @cached_property
    def words(self) -> dict[str, set[str]]:
        """The words of each current page."""
        return {path: set(self._words(blob).split()) for path, blob in self.current.items()}

    @cached_property
    def said(self) -> set[str]:
        """The words of all the docs, in whatever format."""
        others = " ".join(map(self._words, self.snapshot.files("other_page").values()))
        return set(others.split()).union(*self.words.values())

    def _words(self, blob: str) -> str:
        def work_out() -> str:
            return " ".join(set(words.split(self.snapshot.text(blob).replace("\\_", "_").replace("\\-", "-").encode())))

        return self.memo.get(f"prose {blob}", work_out)

    def times_named(self, name: str, time: int) -> int:
        """How often the pages had the name just before `time`."""

        def work_out() -> int:
            whole = re.compile(rb"%b(?![\w-])(?<![\w-]%b)" % ((re.escape(name.encode()),) * 2))
            return len(whole.findall(self._all_text(time)))

        return self.memo.get(f"named {name} {self._last_before(time)}", work_out)

    def left_behind(self, page: str, name: str, lines: Sequence[int], time: int) -> bool:
        """Whether the words around the name on one of these lines were already in the docs just before `time`."""

        def work_out() -> bool:
            text, then = self.snapshot.text(self.live[page]).split("\n"), self._all_text(time)
            around = (then[max(at.start() - REACH, 0) : at.end() + REACH] for at in re.finditer(spelled, then))
            old = " | ".join(" ".join(["", *words.split(part), ""]) for part in around)
            return any(phrase in old for line in lines for phrase in _phrases(text[line - 1], name))

        spelled = re.escape(name.encode())
        return self.memo.get(f"left {self.live[page]} {name} {lines} {self._last_before(time)}", work_out)

    def _last_before(self, time: int) -> str:
        return next((commit.hash for commit in self.snapshot.commits if commit.time < time), "")

    @cached_property
    def _ever(self) -> list[str]:
        every = [path for path in self.snapshot.changes if self.snapshot.roles[path] == "page"]
        past = paths.about_the_past(every)
        return [path for path in every if path not in past]

    def _text_at(self, time: int) -> bytes:
        blobs = {self.snapshot.blob_at(path, time) for path in self._ever} - {""}
        # Without its zero bytes, UTF-16 is searchable too.
        return b"\n".join(self.snapshot.read_all(list(blobs))).replace(b"\0", b"").replace(b"\\_", b"_")


def _phrases(line: str, name: str) -> list[str]:
    """Each place where the line has the name, with the words beside it."""
    said = words.split(line.replace("\\_", "_").encode())
    places = [n for n, word in enumerate(said) if word == name]
    return [f" {' '.join(said[max(n - BESIDE, 0) : n + BESIDE + 1])} " for n in places] or [f" {name} "]


def _facts(text: str, path: str) -> tuple[str, tuple[str, ...], tuple[tuple[Any, ...], ...]]:
    """Why the page is skipped, what it draws from the code, and its mentions."""
    generated = pattern("prose", "generated").search(text[:400]) or pattern("prose", "generated_footer").search(
        text[-2000:]
    )
    drawn = DRAWN.findall(text) if "::" in text else []
    if "::" in text and re.search(pattern("prose", "drawn_flags").pattern, text, re.VERBOSE | re.MULTILINE):
        drawn.append("--")
    versions = len(VERSION_HEADING.findall(text))
    changelog = versions >= 3 and 6 * versions >= len(HEADING.findall(text))
    dated = pattern("prose", "status").search(text[:600]) or len(CITED_LINE.findall(text)) >= 3
    reason = CHANGELOG if changelog else "generated" if generated else PROPOSAL if dated else ""
    return reason, tuple(drawn), () if reason else tuple(map(tuple, mentions(text, path)))
