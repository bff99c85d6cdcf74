"""Find the commit that took a definition away.

Parsing every version of every file would take minutes. So each file's past is cut into stretches, the words that each
stretch lost are indexed, and only a stretch that lost a name from the docs is parsed.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from difflib import SequenceMatcher
from functools import partial
from typing import NamedTuple

from pipelines.audit import words
from pipelines.audit.code import Code
from pipelines.audit.definition import MEMBERS, Definition
from pipelines.audit.history import DAY, Commit
from pipelines.audit.snapshot import Change

SHORT_HISTORY = 4000
"""With no more changes to code than this, each change is a stretch of its own."""
STRETCH_DAYS, RECENT_DAYS = 90, 120
STRETCHES_TRIED, CHANGES_TRIED = 6, 80
ALIKE, ALIKE_IF_ALONE = 0.66, 0.5
BEFORE_A_DEFINITION = (
    rb"(?:\b(?:def|class|func|fn|function|type|struct|enum|trait|interface|const|let|var|static|pub|async|get|readonly"
    rb"|rules!) |\) |[\"'{] ?|(?:env|self|options|opts|exports|prototype)\.|^\s*)"
)


class Stretch(NamedTuple):
    path: str
    last: int
    """The place of its newest change in the file's list."""
    old: str
    new: str
    time: int


class Removal(NamedTuple):
    definition: Definition
    change: Change


class Removals:
    def __init__(self, code: Code, names: Iterable[str], watched: set[str]) -> None:
        """`names` are all that will be asked for. No change by a `watched` commit is merged into a longer stretch."""
        self.code, self.snapshot, self.memo = code, code.snapshot, code.memo
        stretches = list(self._stretches(watched))
        wanted = {words.folded(name) for name in names}
        self._losing: dict[str, list[Stretch]] = defaultdict(list)
        for stretch, lost in zip(stretches, self._lost(stretches), strict=True):
            for word in wanted.intersection(lost.split()):
                self._losing[word].append(stretch)

    def _stretches(self, watched: set[str]) -> Iterator[Stretch]:
        files = {
            path: changes for path, changes in self.snapshot.changes.items() if self.snapshot.roles[path] == "code"
        }
        short = sum(map(len, files.values())) <= SHORT_HISTORY
        period = STRETCH_DAYS * DAY
        # On a fixed grid, so that a new commit leaves the old stretches as they were.
        recent = (self.snapshot.commits[0].time - RECENT_DAYS * DAY) // period
        for path, changes in files.items():
            last, new = 0, self.snapshot.tree.get(path, "")
            for n, change in enumerate(changes):
                slot = change.commit.time // period
                earlier = changes[n + 1] if n + 1 < len(changes) else None
                alone = short or slot >= recent or change.commit.hash in watched or not change.new
                if alone or not earlier or not earlier.old or earlier.commit.time // period != slot:
                    if change.old:
                        yield Stretch(path, last, change.old, new, changes[last].commit.time)
                    last, new = n + 1, change.old

    def _lost(self, stretches: list[Stretch]) -> Iterator[str]:
        unread = [one for one in stretches if f"lost {one.old} {one.new}" not in self.memo]
        # A stretch starts where the next one ends, so most blobs are read once.
        pairs = zip(unread, [None, *unread], strict=False)
        follows = [bool(later and later.old == one.new) for one, later in pairs]
        wanted = [
            blob
            for one, held in zip(unread, follows, strict=True)
            for blob in ("" if held else one.new, one.old)
            if blob
        ]
        blobs = self.snapshot.read_all(wanted)
        old: set[bytes] = set()
        for one, held in zip(unread, follows, strict=True):
            new = old if held else words.lines(next(blobs)) if one.new else set()
            old = words.lines(next(blobs))
            self.memo.put(f"lost {one.old} {one.new}", words.folded(" ".join(words.lost(old, new))))
        return (self.memo.known(f"lost {one.old} {one.new}") for one in stretches)

    def losing(self, name: str, since: float) -> list[Stretch]:
        """The stretches that lost the name and did not end before `since`."""
        return [one for one in self._losing.get(words.folded(name), ()) if one.time >= since]

    def find(self, name: str, kind: str, since: float, fits: Callable[[Definition, str], bool]) -> Removal | None:
        """The newest removal of a definition of `name` that `fits`, and is of that `kind` if one is given."""
        stretches = sorted(self.losing(name, since), key=lambda one: -one.time)
        likely = (one for one in stretches if self._may_define(one, name))
        for stretch, _ in zip(likely, range(STRETCHES_TRIED), strict=False):
            for definition in self.code.named(stretch.path, stretch.old, name, kind):
                if fits(definition, stretch.path) and (change := self._change(stretch, definition)):
                    return self._past_moves(Removal(definition, change))
        return None

    def _past_moves(self, removal: Removal) -> Removal:
        """A commit that only moved a definition did not remove it. Its new file may have kept the word in a comment."""
        definition, change = removal
        for path, old, new in change.commit.swaps:
            if self.snapshot.roles[path] != "code" or not self._defines(path, new, definition):
                continue
            since = Stretch(path, 0, new, self.snapshot.tree.get(path, ""), change.commit.time)
            later = None if self._defines(path, old, definition) else self._change(since, definition)
            if later and later.commit.time > change.commit.time:
                return self._past_moves(Removal(definition, later))
        return removal

    def _defines(self, path: str, blob: str, definition: Definition) -> bool:
        return any(one.of == definition.of for one in self.code.named(path, blob, definition.name, definition.kind))

    def _may_define(self, stretch: Stretch, name: str) -> bool:
        """False where the lines that went only used the name, which spares most parsing."""

        def work_out() -> bool:
            if name.startswith("--"):
                spelled = re.sub("[-_]", "[-_]?", name[2:]).encode()
                shape = re.compile(rb"(?:[\"'`|]|--)%b(?![\w-])|^\s*(?:pub\S* )?%b:" % (spelled, spelled), re.I)
            elif "-" in name or name.islower():
                return True
            else:
                shape = re.compile(BEFORE_A_DEFINITION + name.encode() + rb"\b")
            old, new = (words.lines(self.snapshot.read(blob)) for blob in (stretch.old, stretch.new))
            return any(map(shape.search, old - new))

        return self.memo.get(f"may define {stretch.old} {stretch.new} {name}", work_out)

    def _change(self, stretch: Stretch, definition: Definition) -> Change | None:
        defines = partial(self._defines, stretch.path, definition=definition)

        def work_out() -> str:
            plain = words.folded(definition.name)
            for change in changes:
                old, new = words.lines(self.snapshot.read(change.old)), words.lines(self.snapshot.read(change.new))
                touched = plain.encode() in b" ".join(old - new).lower().translate(None, b"_-")
                if touched and defines(change.old) and not defines(change.new):
                    return change.commit.hash
            return ""

        # Past the stretch's own changes too: a branch may be merged long after it removed the name.
        changes = self.snapshot.changes[stretch.path][stretch.last :][:CHANGES_TRIED]
        found = self.memo.get(f"removed {stretch.old} {stretch.new} {definition.identity}", work_out)
        return next((change for change in changes if change.commit.hash == found), None)

    def written(self, commit: Commit) -> set[str]:
        """The words on the lines that a commit added to the code."""

        def work_out() -> str:
            read = self.snapshot.read
            swaps = [swap for swap in commit.swaps if self.snapshot.roles[swap[0]] == "code" and swap[2]]
            added = (words.only_in(words.lines(read(new)), words.lines(read(old))) for _, old, new in swaps)
            return " ".join(set().union(*added))

        return set(self.memo.get(f"written {commit.hash}", work_out).split())

    def new_dependencies(self, commit: Commit) -> set[str]:
        """The words that a commit brought into a manifest, in lower case."""

        def work_out() -> str:
            read = self.snapshot.read
            swaps = [swap for swap in commit.swaps if self.snapshot.roles[swap[0]] == "manifest" and swap[1]]
            added = (set(words.split(read(new))).difference(words.split(read(old))) for _, old, new in swaps)
            return " ".join(set().union(*added)).lower()

        return set(self.memo.get(f"depends {commit.hash}", work_out).split())

    def new_name(self, removal: Removal) -> str | None:
        """What the same commit put in the name's place, if the code still has that."""
        gone, change = removal
        before, after = (
            {one.name for one in self.code.definitions(change.path, blob) if one.public and _same_place(one, gone)}
            for blob in (change.old, change.new)
        )
        added = [name for name in sorted(after - before) if any(self.code.defining(name))]
        best = max(added, key=lambda name: _likeness(gone.name, name), default=None)
        if not best or max(sorted(before - after), key=lambda name: _likeness(name, best), default=None) != gone.name:
            return None
        said = gone.name.lstrip("-") in change.commit.subject and best.lstrip("-") in change.commit.subject
        return (
            best
            if said or _likeness(gone.name, best) >= (ALIKE_IF_ALONE if len(before ^ after) == 2 else ALIKE)
            else None
        )


def _same_place(one: Definition, other: Definition) -> bool:
    return one.kind == other.kind and (one.of == other.of or one.kind not in (*MEMBERS, "flag"))


def _likeness(one: str, other: str) -> float:
    """By letters, or by words in any order."""
    parts, others = (set(words.kebab(name).strip("-").split("-")) for name in (one, other))
    letters = SequenceMatcher(None, words.folded(one), words.folded(other)).ratio()
    return max(letters, len(parts & others) / max(len(parts), len(others)))
