"""Whether a name still works. In doubt it does, because a false alarm costs more than a miss."""

import re
from collections import defaultdict
from collections.abc import Callable, Set
from functools import cache, cached_property

from pipelines.audit import paths, words
from pipelines.audit.code import Code
from pipelines.audit.definition import ROOT_COMMANDS, Definition
from pipelines.audit.knowledge import pattern
from pipelines.audit.removals import Removal, Removals

STAR_IMPORT = re.compile(rb"^from (\w+)[\w.]* import \*", re.MULTILINE)
PLAIN_BASES = {"Generic", "Protocol", "ABC"}
MAX_FILES = 12
"""A name in more of today's files than this is alive without a closer look."""


class Survivors:
    def __init__(self, code: Code, own: set[str]) -> None:
        self.code, self.own = code, own
        self.name_alive, self.member_gone = cache(self._name_alive), cache(self._member_gone)

    def _name_alive(self, name: str) -> bool:
        """Any use counts: an import from a new home, an alias in a table, a warning about the old name, a module."""
        return len(self.code.holders(name)) > MAX_FILES or self.code.uses(name) or self._is_module(name)

    def _is_module(self, name: str) -> bool:
        """`WebServer` may be all of WebServer.ts or web-server.js, but it is not web_server.py."""
        files = self._modules.get(words.folded(name), ())
        return any(name.islower() or not path.endswith(".py") for path in files)

    def tested(self, name: str) -> bool:
        """Whether today's tests use a name that the code does not spell: it may be made at run time."""
        if name.startswith("--"):
            return not self.flag_alive(name) and self._tests.uses(name)
        return words.distinctive(name) and not self.name_alive(name) and self._tests.uses(name)

    @cached_property
    def _tests(self) -> Code:
        return Code(self.code.snapshot, ("test",))

    @cached_property
    def _modules(self) -> dict[str, list[str]]:
        modules = defaultdict(list)
        for path in filter(paths.language, self.code.snapshot.tree):
            modules[words.folded(paths.stem(path))].append(path)
        return dict(modules)

    @cached_property
    def _plugins(self) -> set[str]:
        """`export`, where the project depends on `acme-plugin-export`."""
        manifests = self.code.snapshot.files("manifest").values()
        packages = (word.lower().split("-") for blob in manifests for word in self.code.words(blob).split())
        return {parts[-1] for parts in packages if "plugin" in parts[:-1] and parts[0] in self.own}

    def own_variable(self, name: str) -> bool:
        return any(words.folded(name).startswith(prefix) for prefix in self.own)

    def flag_alive(self, flag: str, typed: Set[str] = frozenset()) -> bool:
        """With `typed`, the words around the flag, it is alive only if one of their commands may take it."""
        defined = [(path, one) for path, one in self.code.defining(flag) if one.kind == "flag"]
        if flag.startswith("--no-"):
            negated = [path for path, _ in self.code.defining(f"--{flag[5:]}")]
            defined += [
                (p, one) for p in negated for one in self.code.definitions(p, self.code.files[p]) if one.name == flag
            ]
        if not defined:
            prefix, _, rest = flag[2:].partition("-")
            if prefix == "no" and not any(self.code.defining(f"--{rest}")) and self.code.uses(f'"{rest}'):
                return True  # both forms may come from a table that we cannot read
            plugin = [path for path in self.code.holders(rest) if paths.stem(path) == prefix]
            if self.code.uses(f'"{rest}', plugin):
                return True  # `--twitch-token` is `"token"` in twitch.py
            return self.code.uses(f'"{flag}') or ("-" in flag[2:] and self.code.uses(f'"{flag[2:]}'))
        owners = {one.of for _, one in defined}
        return not typed or any(of in typed or of in ROOT_COMMANDS or words.folded(of) in self.own for of in owners)

    def command_gone(self, name: str) -> Callable[[], bool]:
        def gone() -> bool:
            if any(len(self.code.holders(word)) > 10 * MAX_FILES for word in self.code.spellings(name)):
                return False
            defined = any(one.kind == "command" for _, one in self.code.defining(name))
            return not defined and not self.code.uses(f'"{name}')

        return gone

    def takes_arguments(self, callee: str, removed: Definition) -> bool:
        """Whether a call on the page is to the function that lost the parameter, or another of the project's."""
        if callee == removed.of or removed.kind != "parameter" or not words.distinctive(removed.name):
            return callee == removed.of
        return any(one.kind in ("class", "function") for _, one in self.code.defining(callee))

    def _member_gone(self, owner: str, name: str, form: str) -> bool:
        """The class or function is still there, and neither it nor a base defines the name, or could make it up."""
        if not 0 < len(self.code.holders(owner)) <= 3 * MAX_FILES:
            return False
        files: set[str] = set()
        waiting, seen = [owner], set(PLAIN_BASES)
        while waiting:
            seen.add(current := waiting.pop())
            kinds = ("class", "function", "method") if form == "keyword" else ("class",)
            found = [(path, one) for path, one in self.code.defining(current) if one.kind in kinds]
            if not found or not all(path.endswith(".py") for path, _ in found):
                return False  # an unknown base, or a language in which members are added from anywhere
            files.update(path for path, _ in found)
            waiting += [base for _, one in found for base in one.bases.split() if base not in seen]
        every = (one for path in files for one in self.code.definitions(path, self.code.files[path]))
        members = {one.name for one in every if one.of in seen}
        if name in members or (form == "keyword" and any(member.startswith("**") for member in members)):
            return False
        if self.code.uses(f'"{name}') and self.code.uses("setattr", self.code.holders(owner)):
            return False  # another file may attach it
        return not any(self.code.uses(word, files) for word in (f'"{name}', "__getattr__", "setattr"))

    def outlived(self, removal: Removal, removals: Removals, qualified: bool) -> bool:
        """Whether the name only changed its form: it is now derived, composed, or declared in a way we do not know."""
        (name, kind, *_), commit = removal.definition, removal.change.commit
        if qualified and kind in ("class", "function") and removal.change.path.endswith(".py"):
            return self._passes_on(removal.change.path)  # or else `acme.name` no longer reaches it, wherever it went
        if self._handed_over(removal, removals) or (kind == "parameter" and self._forwarded(removal)):
            return True
        if kind in ("flag", "command"):
            rewritten = {words.folded(word) for word in removals.written(commit)}
            if any(word.endswith((f"{words.folded(name)}option", "addflags", "addflagset")) for word in rewritten):
                return True  # a library's ready-made flags, such as `@verbosity_option`
            spelled = any(map(self.code.uses, self.code.spellings(name)))
            new_library = any(word.isalpha() for word in removals.new_dependencies(commit))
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

    def _handed_over(self, removal: Removal, removals: Removals) -> bool:
        """Whether the commit moved the name to a dependency, a plugin or a base class."""
        (name, kind, of, *_), change = removal
        if pattern("commits", "handed_over").search(change.commit.subject) or self._destinations(change.commit.subject):
            return True
        if name in removal.definition.bases.split():
            return True  # it only wrapped another package's class of that name
        if kind == "env" and not self.own_variable(name) and removals.new_dependencies(change.commit):
            return True
        about = {words.folded(word).removesuffix("s") for word in (name, of, paths.stem(change.path))}
        said = set() if kind == "flag" else set(re.findall(r"[\w-]{4,}", change.commit.subject.lower()))
        for package in removals.new_dependencies(change.commit):
            parts = {words.folded(part).removesuffix("s") for part in (package, *package.split("-")[1:])}
            if package[0].isalpha() and (package in said or (parts & about) - {""}):
                return True
        if kind in ("flag", "command"):
            companions = (package.partition("-") for package in removals.new_dependencies(change.commit))
            return (of or name) in self._plugins or any(rest and first in self.own for first, _, rest in companions)
        return kind in ("method", "field") and bool(of) and self._inherited(removal, removals)

    def _destinations(self, subject: str) -> set[str]:
        """The dependencies to which a commit says that it moved something."""
        named = {word.lower() for word in pattern("commits", "moved_to").findall(subject)} - self.own
        named -= self._modules.keys()
        manifests = self.code.snapshot.files("manifest").values()
        return {word for blob in manifests for word in named.intersection(self.code.words(blob).split())}

    def _inherited(self, removal: Removal, removals: Removals) -> bool:
        of, change = removal.definition.of, removal.change
        if removal.definition.kind == "field" and "setattr" in removals.written(change.commit):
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
            known = not prefix or any(map(self.code.uses, cues)) or (kind != "env" and self.own_variable(prefix))
            if known and any(map(self.code.uses, self.code.spellings("_".join(parts[n:])))):
                return True
        return False
