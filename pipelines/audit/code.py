"""What the product's code defines and uses, in any blob. A file is parsed only when a question needs it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

from pipelines.audit import paths, places, words
from pipelines.audit.definition import Definition
from pipelines.audit.snapshot import Snapshot

QUOTED = re.compile(rb"[\"'`](-{0,2}[A-Za-z][\w-]*)[\"'`=]|[\"'`](?:-\w,? )?(--[\w-]+) [<\[A-Z]")
OBITUARY = re.compile(rb"(?:was|been|is) removed|no longer (?:supported|exists|available)")
HEADS, HEADED = (re.compile(rb"def (\w+)"), re.compile(rb"class (\w+)")), "def:"
"""A word after `def` or `class` is also listed with this in front."""
CALLABLE = ("class", "function", "method")
GENERATED = re.compile(rb"(?i)code generated|@generated|do not edit|auto-?generated")


class Code:
    def __init__(self, snapshot: Snapshot, roles: Sequence[paths.Role] = ("code", "other", "manifest")) -> None:
        self.snapshot, self.memo = snapshot, snapshot.memo
        self.files = snapshot.files(*roles)
        self._definitions: dict[tuple[str, str], list[Definition]] = {}

    def definitions(self, path: str, blob: str) -> list[Definition]:
        if (path, blob) not in self._definitions:
            self._definitions[path, blob] = list(map(Definition._make, self._facts(path, blob)[0]))
        return self._definitions[path, blob]

    def named(self, path: str, blob: str, name: str, kind: str = "") -> list[Definition]:
        """With the `kind`, most files that only use the name are not parsed."""

        def work_out() -> bool:
            return places.may_define(self.snapshot.read(blob), paths.language(path), name, kind)

        if not paths.language(path) or (kind and not self.memo.get(f"may {blob} {path} {kind} {name}", work_out)):
            return []
        return [one for one in self.definitions(path, blob) if one.name == name and kind in ("", one.kind)]

    def _facts(self, path: str, blob: str) -> tuple[tuple[tuple[Any, ...], ...], str]:
        if not blob or not paths.language(path):
            return (), ""
        return self.memo.get(f"facts {blob} {path}", lambda: _facts(path, self.snapshot.read(blob)))

    def words(self, blob: str) -> str:
        """Each word of a blob once, with spaces between."""
        return self.memo.get(f"words {blob}", lambda: _words(self.snapshot.read(blob)))

    @cached_property
    def _holders(self) -> dict[str, list[str]]:
        """Each word of today's code, and the files that have it."""
        unread = [blob for blob in set(self.files.values()) if f"words {blob}" not in self.memo]
        for blob, data in zip(unread, self.snapshot.read_all(unread), strict=True):
            self.memo.put(f"words {blob}", _words(data))
        holders = defaultdict(list)
        for path, blob in self.files.items():
            for word in self.words(blob).split():
                holders[word].append(path)
        return dict(holders)

    @cached_property
    def _spellings(self) -> dict[str, list[str]]:
        spellings = defaultdict(list)
        every = list(self._holders)
        for word, plain in zip(every, words.folded(" ".join(every)).split(" "), strict=False):
            spellings[plain].append(word)
        return dict(spellings)

    def holders(self, word: str) -> list[str]:
        return self._holders.get(word, [])

    def spellings(self, name: str) -> list[str]:
        """The words of today's code that differ from `name` only in case, hyphens and underscores."""
        return self._spellings.get(words.folded(name), [])

    def defining(self, name: str, kind: str = "") -> Iterator[tuple[str, Definition]]:
        """Today's definitions of `name`, each with its file. With a `kind`, they come in no fixed order."""
        files = sorted({path for word in self.spellings(name) for path in self.holders(word)})
        if kind:
            exact = set(self.holders(name))
            files.sort(key=lambda path: (path not in exact, self._cost(path)))
        for path in files:
            yield from ((path, one) for one in self.named(path, self.files[path], name, kind))

    def defining_in_python(self, name: str) -> Iterator[tuple[str, Definition]]:
        """Today's Python classes, functions and methods of that name. No file that only uses the name is parsed."""
        for path in sorted(self.holders(f"{HEADED}{name}")):
            if path.endswith(".py"):
                every = self.definitions(path, self.files[path])
                yield from ((path, one) for one in every if one.name == name and one.kind in CALLABLE)

    def uses(self, word: str, among: Iterable[str] | None = None) -> bool:
        """Whether today's code has the word outside its comments. A word in quotes is asked for as `"word`."""
        holders = self.holders(word.lstrip('"'))
        return any(self._uses(path, word) for path in sorted(holders, key=self._cost) if among is None or path in among)

    def _cost(self, path: str) -> int:
        """Of a look at today's file. Where any file's answer will do, the cheapest is asked first."""
        blob = self.files[path]
        return 0 if f"facts {blob} {path}" in self.memo or not paths.language(path) else len(self.words(blob))

    def _uses(self, path: str, word: str) -> bool:
        if not paths.language(path):
            return not word.startswith('"') or word.startswith('"--')
        blob = self.files[path]
        if word.startswith('"') and not self.memo.get(
            f"may quote {blob} {word}", lambda: places.may_quote(self.snapshot.read(blob), word[1:])
        ):
            return False
        return f" {word} " in self._facts(path, blob)[1]


def _words(source: bytes) -> str:
    headed = (HEADED + name.decode() for head in HEADS for name in head.findall(source))
    return " ".join({*words.split(source), *headed})


def _facts(path: str, source: bytes) -> tuple[tuple[tuple[Any, ...], ...], str]:
    from pipelines.audit.declarations import declared
    from pipelines.audit.syntax import Parsed

    parsed = Parsed(source, paths.language(path))
    found = list(parsed.definitions())
    found += declared(parsed, paths.is_a("entry_point", path), [one for one in found if one.kind == "command"])
    if GENERATED.search(source[:500]):
        found = [one._replace(public=False, shown=False) for one in found]
    live = parsed.without("comment", "docstring")
    if (b"removed" in live or b"no longer" in live) and OBITUARY.search(live):
        live = b"\n".join(line for line in live.split(b"\n") if not OBITUARY.search(line))
    quoted = {f'"{(bare or dashed).decode()}' for bare, dashed in QUOTED.findall(live)}
    return tuple(map(tuple, found)), f" {' '.join(quoted.union(words.split(live)))} "
