"""Whether a name still works. In doubt it does, because a false alarm costs more than a miss."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Set
from functools import cache, cached_property

from pipelines.audit import paths, words
from pipelines.audit.code import CALLABLE, Code
from pipelines.audit.definition import ROOT_COMMANDS, Definition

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
        files = self.modules.get(words.folded(name), ())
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
    def modules(self) -> dict[str, list[str]]:
        modules = defaultdict(list)
        for path in filter(paths.language, self.code.snapshot.tree):
            modules[words.folded(paths.stem(path))].append(path)
        return dict(modules)

    def own_variable(self, name: str) -> bool:
        return any(words.folded(name).startswith(prefix) for prefix in self.own)

    def flag_alive(self, flag: str, typed: Set[str] = frozenset()) -> bool:
        """With `typed`, the words around the flag, it is alive only if one of their commands may take it."""
        if any(self._flags(flag)):
            owners = (one.of for one in self._flags(flag))
            return not typed or any(of in typed or of in ROOT_COMMANDS or words.folded(of) in self.own for of in owners)
        prefix, _, rest = flag[2:].partition("-")
        if prefix == "no" and not any(self.code.defining(f"--{rest}", "flag")) and self.code.uses(f'"{rest}'):
            return True  # both forms may come from a table that we cannot read
        plugin = [path for path in self.code.holders(rest) if paths.stem(path) == prefix]
        if self.code.uses(f'"{rest}', plugin):
            return True  # `--twitch-token` is `"token"` in twitch.py
        return self.code.uses(f'"{flag}') or ("-" in flag[2:] and self.code.uses(f'"{flag[2:]}'))

    def _flags(self, flag: str) -> Iterator[Definition]:
        """Today's definitions, one at a time, since the first often settles the question."""
        yield from (one for _, one in self.code.defining(flag, "flag"))
        for path, _ in self.code.defining(f"--{flag[5:]}", "flag") if flag.startswith("--no-") else ():
            yield from self.code.named(path, self.code.files[path], flag, "flag")

    def command_gone(self, name: str) -> Callable[[], bool]:
        def gone() -> bool:
            if any(len(self.code.holders(word)) > 10 * MAX_FILES for word in self.code.spellings(name)):
                return False
            return not self.code.uses(f'"{name}') and not any(self.code.defining(name, "command"))

        return gone

    def takes_arguments(self, callee: str, removed: Definition) -> bool:
        """Whether a call on the page is to the function that lost the parameter, or another of the project's."""
        if callee == removed.of or removed.kind != "parameter" or not words.distinctive(removed.name):
            return callee == removed.of
        return any(one.kind in ("class", "function") for _, one in self.code.defining(callee))

    def _defined_outside_python(self, name: str, kinds: tuple[str, ...]) -> bool:
        others = (path for path in self.code.holders(name) if not path.endswith(".py"))
        return any(one.kind in kinds for path in others for one in self.code.named(path, self.code.files[path], name))

    def _member_gone(self, owner: str, name: str, form: str) -> bool:
        """The class or function is still there, and neither it nor a base defines the name, or could make it up."""
        if not 0 < len(self.code.holders(owner)) <= 3 * MAX_FILES:
            return False
        files: set[str] = set()
        waiting, seen = [owner], set(PLAIN_BASES)
        while waiting:
            seen.add(current := waiting.pop())
            kinds = CALLABLE if form == "keyword" else ("class",)
            found = [(path, one) for path, one in self.code.defining_in_python(current) if one.kind in kinds]
            if not found or self._defined_outside_python(current, kinds):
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
