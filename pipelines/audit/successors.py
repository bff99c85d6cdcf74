"""Whether a removed name only changed its form or its home, as the commit that removed it shows."""

import re
from functools import cached_property
from pathlib import PurePosixPath

from pipelines.audit import paths, words
from pipelines.audit.knowledge import pattern
from pipelines.audit.removals import Removal, Removals
from pipelines.audit.snapshot import Change
from pipelines.audit.survivors import PLAIN_BASES, Survivors

STAR_IMPORT = re.compile(rb"^from (\w+)[\w.]* import \*", re.MULTILINE)
FLATTENED = re.compile(rb"#\[(?:clap|command|structopt)\(flatten.*\s*(?:#\[.*\s*)*(?:pub\S* )?\w+: (?:\w+::)*(\w+)")


class Successors:
    def __init__(self, survivors: Survivors, removals: Removals) -> None:
        self.survivors, self.removals = survivors, removals
        self.code, self.own = survivors.code, survivors.own

    @cached_property
    def _depended_on(self) -> set[str]:
        """The words of today's manifests."""
        return set(" ".join(map(self.code.words, self.code.snapshot.files("manifest").values())).split())

    @cached_property
    def _plugins(self) -> set[str]:
        """`export`, where the project depends on `acme-plugin-export`."""
        packages = (word.lower().split("-") for word in self._depended_on)
        return {parts[-1] for parts in packages if "plugin" in parts[:-1] and parts[0] in self.own}

    def outlived(self, removal: Removal, qualified: bool) -> bool:
        """Whether the name only changed its form: it is now derived, composed, or declared in a way we do not know."""
        (name, kind, *_), commit = removal.definition, removal.change.commit
        if qualified and kind in ("class", "function") and removal.change.path.endswith(".py"):
            return self._passes_on(removal.change.path)  # or else `acme.name` no longer reaches it, wherever it went
        if self._handed_over(removal) or (kind == "parameter" and self._forwarded(removal)):
            return True
        if kind in ("flag", "command"):
            rewritten = {words.folded(word) for word in self.removals.written(commit)}
            if any(word.endswith((f"{words.folded(name)}option", "addflags", "addflagset")) for word in rewritten):
                return True  # a library's ready-made flags, such as `@verbosity_option`
            spelled = any(map(self.code.uses, self.code.spellings(name)))
            new_library = any(word.isalpha() for word in self.removals.new_dependencies(commit))
            return spelled and words.folded(name) in rewritten and (new_library or self._redeclared(removal))
        parts = name.split("_")
        if any(self.code.uses(f"_{'_'.join(parts[n:])}") for n in range(1, len(parts) - 1)):
            return True  # as in f"{kind}_REGEX_SUBSTITUTIONS"
        if re.fullmatch(r"[A-Z0-9]+(?:_[A-Z0-9]+)+", name):
            return self._composed(name, kind)
        if kind == "setting" and len(parts) > 2 and self._prefixed(parts):
            return True
        if kind == "setting" or (kind == "field" and "-" in name):
            return any(word != name.upper() and self.code.uses(word) for word in self.code.spellings(name))
        return False

    def _forwarded(self, removal: Removal) -> bool:
        """Whether the function took `**kwargs` in the parameter's place."""
        gone, change = removal
        had, has = (
            any(one.of == gone.of and one.name.startswith("**") for one in self.code.definitions(change.path, blob))
            for blob in (change.old, change.new)
        )
        return has and not had

    def _prefixed(self, parts: list[str]) -> bool:
        """`cache_pool_size` lives on where the code has the prefix `"cache_"` and a `pool_size`."""
        return self.code.uses(f'"{parts[0]}_') and self.code.uses("_".join(parts[1:]))

    def _passes_on(self, path: str) -> bool:
        """Whether a Python module, or its package, now offers all the names of another project's."""
        files = (self.code.files.get(one, "") for one in (path, f"{path.rpartition('/')[0]}/__init__.py"))
        sources = (source for blob in files for source in STAR_IMPORT.findall(self.code.snapshot.read(blob)))
        return any(words.folded(source.decode()) not in self.own for source in sources)

    def _handed_over(self, removal: Removal) -> bool:
        """Whether the commit moved the name to a dependency, a plugin or a base class."""
        (name, kind, of, *_), change = removal
        if pattern("commits", "handed_over").search(change.commit.subject) or self._destinations(change.commit.subject):
            return True
        if name in removal.definition.bases.split():
            return True  # it only wrapped another package's class of that name
        if kind == "env" and not self.survivors.own_variable(name) and self.removals.new_dependencies(change.commit):
            return True
        about = {words.folded(word).removesuffix("s") for word in (name, of, paths.stem(change.path))}
        said = set() if kind == "flag" else set(re.findall(r"[\w-]{4,}", change.commit.subject.lower()))
        for package in self.removals.new_dependencies(change.commit):
            parts = {words.folded(part).removesuffix("s") for part in (package, *package.split("-")[1:])}
            if package[0].isalpha() and (package in said or (parts & about) - {""}):
                return True
        if self._spun_off(change) or (kind == "flag" and self._borrows_flags(change)):
            return True
        if kind in ("flag", "command"):
            companions = (package.partition("-") for package in self.removals.new_dependencies(change.commit))
            return (of or name) in self._plugins or any(rest and first in self.own for first, _, rest in companions)
        return kind in ("method", "field") and bool(of) and self._inherited(removal)

    def _spun_off(self, change: Change) -> bool:
        """Whether the file went with its whole package, on which the project still depends."""
        roles = self.code.snapshot.roles
        gone = (PurePosixPath(path) for path, _, new in change.commit.swaps if roles[path] == "manifest" and not new)
        return any(one.parent.name in self._depended_on for one in gone if change.path.startswith(f"{one.parent}/"))

    def _borrows_flags(self, change: Change) -> bool:
        """Whether a clap parser took in the flags of a struct that the project does not define."""
        had, has = (set(FLATTENED.findall(self.code.snapshot.read(blob))) for blob in (change.old, change.new))
        return any(not any(self.code.defining(struct.decode())) for struct in has - had)

    def _destinations(self, subject: str) -> set[str]:
        """The dependencies to which a commit says that it moved something."""
        named = {word.lower() for word in pattern("commits", "moved_to").findall(subject)} - self.own
        return (named - self.survivors.modules.keys()) & self._depended_on

    def _inherited(self, removal: Removal) -> bool:
        of, change = removal.definition.of, removal.change
        if removal.definition.kind == "field" and "setattr" in self.removals.written(change.commit):
            return True  # it is now made in a loop
        was = {
            base
            for one in self.code.definitions(change.path, change.old)
            if one.name == of
            for base in one.bases.split()
        }
        now = [one for _, one in self.code.defining(of) if one.kind == "class"]
        gained = {base for one in now for base in one.bases.split()} - was - PLAIN_BASES
        imported = not now and words.distinctive(of) and self.code.uses(of)
        return imported or of in gained or any(not any(self.code.defining(base)) for base in gained)

    def _redeclared(self, removal: Removal) -> bool:
        """A flag's word is on many lines for other reasons, so it takes a new declaration or file, or a change of
        style that took most of the file's flags along."""
        (name, kind, *_), change = removal
        if kind != "flag":
            return True
        for path, old, new in change.commit.swaps:
            if self.code.snapshot.roles[path] == "code":
                before, after = ({one.identity for one in self.code.definitions(path, blob)} for blob in (old, new))
                moved = not old and words.folded(name) in words.folded(self.code.words(new)).split()
                if moved or any(words.folded(added[0]) == words.folded(name) for added in after - before):
                    return True
        had, has = (
            sum(one.kind == "flag" for one in self.code.definitions(change.path, blob))
            for blob in (change.old, change.new)
        )
        return "-" in name[2:] and 2 * has < had

    def _composed(self, name: str, kind: str) -> bool:
        """`ACME_CACHE_DIR` lives on where the code has the prefix `ACME_` and a `cache_dir`."""
        parts = name.split("_")
        for n in range(kind == "env", min(len(parts), 3)):
            prefix = "_".join(parts[:n])
            cues = (f"{prefix}_", f'"{prefix}', "AutomaticEnv")
            known = (
                not prefix or any(map(self.code.uses, cues)) or (kind != "env" and self.survivors.own_variable(prefix))
            )
            if known and any(map(self.code.uses, self.code.spellings("_".join(parts[n:])))):
                return True
        return False
