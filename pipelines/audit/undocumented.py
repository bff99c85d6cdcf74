"""Names for users that the code gained lately and no page mentions."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property

from models.audit import Undocumented
from pipelines.audit import paths, words
from pipelines.audit.code import Code
from pipelines.audit.definition import Definition
from pipelines.audit.docs import Docs
from pipelines.audit.history import Commit
from pipelines.audit.knowledge import pattern
from pipelines.audit.snapshot import Change

DAYS = 120
DOCUMENTED_SHARE = 0.6
"""A name that nobody types is for users when the docs cover this much of its neighbours."""


def undocumented(code: Code, docs: Docs, own: set[str], recent: Callable[[Commit], bool]) -> list[Undocumented]:
    search = _Search(code, docs, own, recent)
    found: dict[str, Undocumented] = {}
    for path in sorted(search.changed):
        for finding in search.in_file(path):
            found.setdefault(finding.name, finding)
    return sorted(found.values(), key=lambda one: (-one.date.toordinal(), one.name))


class _Search:
    def __init__(self, code: Code, docs: Docs, own: set[str], recent: Callable[[Commit], bool]) -> None:
        self.code, self.docs, self.own, self.snapshot = code, docs, own, code.snapshot
        every = (
            (path, changes) for path, changes in self.snapshot.changes.items() if self.snapshot.roles[path] == "code"
        )
        lately = ((path, [one for one in changes if recent(one.commit)]) for path, changes in every)
        self.changed = {path: changes for path, changes in lately if changes}
        self.said = set().union(*docs.words.values())

    @cached_property
    def _old_words(self) -> set[str]:
        """The words that the changed files had before."""
        blobs = {changes[-1].old for changes in self.changed.values()} - {""}
        return set(" ".join(map(self.code.words, blobs)).split())

    @cached_property
    def _said_folded(self) -> set[str]:
        return set(words.folded(" ".join(self.said)).split())

    def in_file(self, path: str) -> Iterator[Undocumented]:
        blob, changes = self.snapshot.tree.get(path), self.changed[path]
        if not blob or self.snapshot.excluded(path) or not self._worth_parsing(blob, changes[-1].old):
            return
        now = self.code.definitions(path, blob)
        new = [one for one in now if one.shown and not self._mentioned(one) and self._for_users(path, one, now)]
        for one in new:
            if self._is_new(path, one) and (change := self._adding(changes, one)):
                about = {
                    "name": one.name,
                    "kind": self._kind(one),
                    "of": one.of or None,
                    "source": path,
                    "line": one.line,
                }
                yield Undocumented.model_validate(
                    {**about, "page": self._best_page(path, one, now), **change.commit.cited()}
                )

    def _worth_parsing(self, blob: str, old: str) -> bool:
        gained = set(self.code.words(blob).split()).difference(self.code.words(old).split())
        return any(word not in self.said or f"--{word}" not in self.said for word in gained)

    def _mentioned(self, one: Definition) -> bool:
        if one.kind == "flag":
            plain = one.name.removeprefix("--no-").removeprefix("--")
            forms = (one.name, one.name[1:], f"--{plain}", f"--no-{plain}", *one.name.split(".")[:1])
            twin = "-" in plain and words.folded(plain) in self._said_folded  # the setting of the same name
            return twin or "--" in self.docs.drawn or not self.said.isdisjoint(forms)
        if one.kind in ("command", "setting"):
            return words.folded(one.name) in self._said_folded or (one.kind == "command" and "--" in self.docs.drawn)
        return one.name in self.said

    def _for_users(self, path: str, one: Definition, file: list[Definition]) -> bool:
        if one.kind == "env":
            ours = any(words.folded(one.name).startswith(name) for name in self.own)
            return ours and not pattern("prose", "private_env").search(one.name)
        if one.kind in ("flag", "command"):
            return self._covered(self._neighbours(path, one, file), unless_alone=True)
        if one.kind == "setting":
            return words.distinctive(one.name) and self._covered(self._neighbours(path, one, file))
        module = path.rpartition(".")[0].removesuffix("/__init__").replace("/", ".")
        if one.of in {name.rpartition(".")[2] for name in self.docs.drawn} or any(
            module.endswith(name) for name in self.docs.drawn
        ):
            return False
        if one.kind == "export":
            return not one.name.isupper() and self._covered(self._neighbours(path, one, file))
        if one.kind == "class" and not paths.is_a("private", path):
            return self._has_documented_kin(one)
        named = one.kind in ("method", "field") and one.of in self.said and words.distinctive(one.name)
        return (
            named and not paths.is_a("private", path) and self._covered(self._neighbours(path, one, file), at_least=4)
        )

    def _neighbours(self, path: str, one: Definition, file: list[Definition]) -> list[Definition]:
        """The older names of the same kind beside it."""
        alike = (other for other in file if other.kind == one.kind and other.shown and other.name != one.name)
        same_owner = [other for other in alike if other.of == one.of or one.kind == "flag"]
        if one.kind in ("method", "field"):
            same_owner = [other for other in same_owner if words.distinctive(other.name)]
        return [
            other
            for other in same_owner
            if other.name in self._old_words or other.name.lstrip("-") in self._old_words or self._mentioned(other)
        ]

    def _covered(self, neighbours: list[Definition], at_least: int = 2, unless_alone: bool = False) -> bool:
        documented = sum(map(self._mentioned, neighbours))
        if unless_alone:
            return documented > 0 or len(neighbours) < 3
        return documented >= max(at_least, DOCUMENTED_SHARE * len(neighbours))

    def _has_documented_kin(self, one: Definition) -> bool:
        """A new backend, plugin or handler, where the docs name the base or the others that are built on it."""
        for base in one.bases.split():
            holders = self.code.holders(base)
            if not words.distinctive(base) or len(holders) > 40 or not any(self.code.defining(base)):
                continue
            every = (other for path in holders for other in self.code.definitions(path, self.code.files[path]))
            kin = [other for other in every if base in other.bases.split() and other.shown and other.name != one.name]
            if kin and self._covered(kin, at_least=1):
                return True
        return False

    def _is_new(self, path: str, one: Definition) -> bool:
        """False for a name that was only moved, here or from a file that did not change."""
        if one.kind == "export":
            return all(old.identity != one.identity for old in self.code.definitions(path, self.changed[path][-1].old))
        if one.kind not in ("flag", "command"):
            return one.name not in self._old_words and all(
                holder in self.changed for holder in self.code.holders(one.name)
            )
        plain = words.folded(one.name)
        before = ((file, changes[-1].old) for file, changes in self.changed.items())
        holding = ((file, old) for file, old in before if plain in words.folded(self.code.words(old)).split())
        return not any(
            other.name == one.name and other.kind == one.kind
            for file, old in holding
            for other in self.code.definitions(file, old)
        )

    def _adding(self, changes: list[Change], one: Definition) -> Change | None:
        plain = words.folded(one.name)
        for change in reversed(changes):
            if plain in words.folded(self.code.words(change.new)).split() and any(
                (other.name, other.kind) == (one.name, one.kind)
                for other in self.code.definitions(change.path, change.new)
            ):
                return change
        return None

    def _kind(self, one: Definition) -> str:
        if one.kind != "export":
            return one.kind
        return next((other.kind for _, other in self.code.defining(one.name) if other.kind != "export"), "export")

    def _best_page(self, path: str, one: Definition, file: list[Definition]) -> str | None:
        names = {
            other.name
            for other in self._neighbours(path, one, file)
            if words.distinctive(other.name) or other.kind == "flag"
        }
        counts = Counter({page: len(names & self.docs.words[page]) for page in self.docs.live})
        return next((page for page, count in counts.most_common(1) if count), None)
