"""Names for users that the code gained lately and no page mentions."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property

from models.audit import Undocumented
from pipelines.audit import paths, words
from pipelines.audit.code import Code
from pipelines.audit.definition import MEMBERS, Definition
from pipelines.audit.docs import Docs
from pipelines.audit.history import Commit
from pipelines.audit.knowledge import listed, pattern
from pipelines.audit.snapshot import Change

DAYS = 120
DOCUMENTED_SHARE, SOME_SHARE = 0.6, 0.2
"""A name is for users when the docs cover this much of its neighbours. Less will do for an export or a flag."""
STAR = r"(?:import|export) \*"
DRAWS_FLAGS = r"\.\. (?:click|argparse|typer)::"
SETS = r"""(?:set_var|[sS]etenv|\.env|putenv|setdefault)\(\s*["']NAME\b|(?:export |")NAME=|NAME["']\] = |env\.NAME = """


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
        self.said = docs.said

    @cached_property
    def _old_words(self) -> set[str]:
        """The words that the changed files had before."""
        blobs = {changes[-1].old for changes in self.changed.values()} - {""}
        return set(" ".join(map(self.code.words, blobs)).split())

    @cached_property
    def _said_folded(self) -> set[str]:
        return set(words.folded(" ".join(self.said)).split())

    @cached_property
    def _commands_run(self) -> set[str]:
        """The words that the docs type after the project's program."""
        every = (one for page in self.docs.current for one in self.docs.mentions(page) if one.form == "subcommand")
        return {one.name for one in every if words.folded(one.context.partition(" ")[0]) in self.own}

    @cached_property
    def _exported(self) -> set[str]:
        fronts = ((path, blob) for path, blob in self.code.files.items() if paths.is_a("entry_point", path))
        return {one.name for file in fronts for one in self.code.definitions(*file) if one.kind == "export"}

    def in_file(self, path: str) -> Iterator[Undocumented]:
        blob, changes = self.snapshot.tree.get(path), self.changed[path]
        if not blob or self.snapshot.excluded(path):
            return
        now = self.code.definitions(path, blob)
        new = [one for one in now if one.shown and not self._mentioned(one) and self._for_users(path, one, now)]
        for one in new:
            if self._is_new(path, one) and (change := self._adding(changes, one)) and not self._restyled(change, one):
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

    def _mentioned(self, one: Definition) -> bool:
        if one.kind == "flag":
            return "--" in self.docs.drawn or not self.said.isdisjoint((one.name, one.name[1:], one.name.split(".")[0]))
        if one.kind in ("command", "setting"):
            return words.folded(one.name) in self._said_folded or (one.kind == "command" and "--" in self.docs.drawn)
        return one.name in self.said or (one.kind in MEMBERS and words.folded(one.name) in self._said_folded)

    def _implied(self, path: str, flag: Definition, file: list[Definition]) -> bool:
        """Whether the docs cover a flag by its alias or opposite, or by its setting where that is their habit."""
        aliases = (one for one in file if one.kind == "flag" and one.line == flag.line)
        if any(map(self._mentioned, aliases)):
            return True
        plain = flag.name.removeprefix("--no-").removeprefix("--")
        opposite = f"--{plain}" if flag.name.startswith("--no-") else f"--no-{plain}"
        homes = {(where, one.of) for where, one in self.code.defining(opposite)} if opposite in self.said else None
        if homes is not None and (not homes or (path, flag.of) in homes):
            return True
        twin = "-" in plain and words.folded(plain) in self._said_folded
        return twin and not self._covered(self._neighbours(path, flag, file))

    def _for_users(self, path: str, one: Definition, file: list[Definition]) -> bool:
        if pattern("prose", "not_for_users").search(one.name) or one.name.lstrip("-") in listed("prose", "built_in"):
            return False
        if one.kind == "env":
            ours = words.prefixed(one.name, self.own)
            return ours and not pattern("prose", "private_env").search(one.name) and not self._set_by_code(one.name)
        if one.kind == "flag" and self._implied(path, one, file):
            return False
        if one.kind in ("flag", "command"):
            drawn = self._has(self.code.files[path], DRAWS_FLAGS)
            return not drawn and self._shipped(path) and self._in_documented_program(path, one, file)
        if one.kind == "setting":
            configured = pattern("prose", "configures").search(one.of or path) or path.endswith((".py", ".js", ".ts"))
            return bool(configured) and words.distinctive(one.name) and self._covered(self._neighbours(path, one, file))
        if self._drawn(path, one):
            return False
        if one.kind == "export":
            offered = self._covered(self._neighbours(path, one, file), 3, SOME_SHARE)
            return offered and self._kind(one) in ("class", "function")
        if path.endswith((".go", ".rs", ".pyi")):
            return False  # godoc and rustdoc publish these, and a stub only repeats
        if one.kind == "class" and not one.of and not paths.is_a("private", path):
            return self._has_documented_kin(path, one)
        named = (
            one.kind in ("method", "field")
            and one.of in self.said
            and one.of in self._old_words
            and words.distinctive(one.name)
        )
        announced = named and any(one.name in change.commit.subject for change in self.changed[path])
        return announced and not paths.is_a("private", path) and self._covered(self._neighbours(path, one, file))

    def _shipped(self, path: str) -> bool:
        """A Python script outside the project's packages is the maintainers' own."""
        packaged = any(words.folded(part) in self.own for part in path.removesuffix(".py").split("/"))
        return (packaged or not path.endswith(".py")) and not paths.is_a("debugging", path)

    def _in_documented_program(self, path: str, one: Definition, file: list[Definition]) -> bool:
        """Whether the docs mention the flags or commands beside it or, if there are few, run its command."""
        neighbours = self._neighbours(path, one, file)
        alike = [other for other in file if other.kind == one.kind and other.shown]
        mentioned = filter(self._mentioned, neighbours)
        # A stray mention of a name that another file defines too may be about that one.
        if self._covered(alike, 1, SOME_SHARE) or any(self._only_here(path, other) for other in mentioned):
            return True
        if one.kind == "command":
            return not neighbours and bool(self._commands_run)
        return len(neighbours) < 3 and not self._commands_run.isdisjoint((one.of, paths.stem(path)))

    def _only_here(self, path: str, one: Definition) -> bool:
        return all(home == path for home, other in self.code.defining(one.name) if other.kind == one.kind)

    def _drawn(self, path: str, one: Definition) -> bool:
        """Whether the site draws a reference from its class or module, or from the module that an export is from."""
        homes = {path, *(home for home, _ in self.code.defining(one.name))} if one.kind == "export" else {path}
        modules = [home.rpartition(".")[0].removesuffix("/__init__").replace("/", ".") for home in homes]
        return any(
            one.of == name.rpartition(".")[2] or any(module.endswith(name) for module in modules)
            for name in self.docs.drawn
        )

    def _set_by_code(self, name: str) -> bool:
        """A variable that the product sets is how its processes talk to each other."""
        return any(self._has(self.code.files[path], SETS.replace("NAME", name)) for path in self.code.holders(name))

    def _neighbours(self, path: str, one: Definition, file: list[Definition]) -> list[Definition]:
        """The older names of the same kind beside it."""
        alike = (other for other in file if other.kind == one.kind and other.shown and other.name != one.name)
        same_owner = [other for other in alike if other.of == one.of or one.kind == "flag"]
        if one.kind in ("method", "field", "setting"):
            same_owner = [other for other in same_owner if words.distinctive(other.name)]
        return [
            other
            for other in same_owner
            if other.name in self._old_words or other.name.lstrip("-") in self._old_words or self._mentioned(other)
        ]

    def _covered(self, neighbours: list[Definition], at_least: int = 2, share: float = DOCUMENTED_SHARE) -> bool:
        return sum(map(self._mentioned, neighbours)) >= max(at_least, share * len(neighbours))

    def _has_documented_kin(self, path: str, one: Definition) -> bool:
        """A backend, plugin or handler that a commit announces, where the others on its base are documented or
        exported."""
        parts = words.kebab(one.name).split("-")
        if not any(all(part in change.commit.subject.lower() for part in parts) for change in self.changed[path]):
            return False
        for base in one.bases.split():
            holders = self.code.holders(base)
            if not words.distinctive(base) or len(holders) > 40 or not any(self.code.defining(base)):
                continue
            every = (other for path in holders for other in self.code.definitions(path, self.code.files[path]))
            kin = [other for other in every if base in other.bases.split() and other.shown and other.name != one.name]
            offered = sum(self._mentioned(other) or other.name in self._exported for other in kin)
            if kin and offered >= DOCUMENTED_SHARE * len(kin):
                return True
        return False

    def _is_new(self, path: str, one: Definition) -> bool:
        """False for a name that was only moved, here or from a file that did not change."""
        if one.kind == "setting" and one.name.replace("-", "_") in self._old_words:
            return False
        if one.kind not in ("flag", "command", "export"):
            return one.name not in self._old_words and all(
                holder in self.changed for holder in self.code.holders(one.name)
            )
        # Its own file first, where an old name nearly always was.
        return not any(self._defines(home, self.changed[home][-1].old, one) for home in (path, *self.changed))

    def _restyled(self, change: Change, one: Definition) -> bool:
        """Whether the change only spelled out an export, or left a name that was in quotes for a library to derive."""
        if one.kind == "export":
            starred = self._has(change.old, STAR) and not self._has(change.new, STAR)
            return starred or one.name in self.code.words(change.old).split()
        quoted = re.escape(f'"{one.name.lstrip("-")}"')
        return one.kind in ("flag", "command") and self._has(change.old, quoted) and not self._has(change.new, quoted)

    def _has(self, blob: str, shape: str) -> bool:
        def work_out() -> bool:
            return bool(re.search(shape.encode(), self.snapshot.read(blob)))

        return self.code.memo.get(f"has {blob} {shape}", work_out)

    def _adding(self, changes: list[Change], one: Definition) -> Change | None:
        first = next((change for change in reversed(changes) if self._defines(change.path, change.new, one)), None)
        for path, old, _ in first.commit.swaps if first else ():
            if first and path != first.path and path in self.changed and self._defines(path, old, one):
                # That commit only moved it.
                return (
                    self._adding([other for other in self.changed[path] if other.commit.time < first.commit.time], one)
                    or first
                )
        return first

    def _defines(self, path: str, blob: str, one: Definition) -> bool:
        if f" {words.folded(one.name)} " not in words.folded(f" {self.code.words(blob)} "):
            return False
        return bool(self.code.named(path, blob, one.name, one.kind))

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
