"""What a command installs, and with which tool."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from pipelines.pages import shell_syntax
from pipelines.quickstart.planning.knowledge import table, words

SOURCE = re.compile(r"(\S+@)?(git[+:]|https?:)|\.|github:|.*\.(whl|tar\.gz)$|\S+ @ \S")
PACKAGE = re.compile(r"(?:npm:|jsr:|conda-forge::|python3?-(?=\w))?((?:@[\w.-]+/)?\w[\w.-]*)(?![\w.-]*[+:/])")


@dataclass(frozen=True)
class Install:
    tool: str
    registry: str
    asked: tuple[str, ...]
    """The arguments that name something to install, as they are written."""
    packages: tuple[str, ...]
    from_source: bool

    @property
    def extras(self) -> bool:
        return any("[" in word for word in self.asked)

    @property
    def rank(self) -> int:
        return list(table("programs")["installers"]).index(self.tool)


def canonical(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def distribution(name: str) -> str:
    """The package that provides a Python module or a command."""
    return str(table("programs")["distributions"].get(name, name))


def install_in(command: str) -> Install | None:
    return next(iter(installs_in(command)), None)


@lru_cache(maxsize=4096)
def installs_in(command: str) -> tuple[Install, ...]:
    if not re.search(r"install|\b(add|i|get)\b", command):
        return ()
    return tuple(filter(None, map(_install, shell_syntax.commands(command))))


def _install(command: tuple[str, ...]) -> Install | None:
    for tool, known in table("programs")["installers"].items():
        if match := re.match(rf"(?:{known['words']})(?: |$)", " ".join(command)):
            return _read(tool, known["registry"], command[len(match[0].split()) :])
    return None


def _read(tool: str, registry: str, arguments: tuple[str, ...]) -> Install:
    valued = words("options_with_a_value")
    named = tuple(word for before, word in pairwise(("", *arguments)) if word[0] != "-" and before not in valued)
    source = "-e" in arguments or any(map(SOURCE.match, named))
    names = (match[1] for word in named if (match := PACKAGE.match(word)))
    return Install(tool, registry, named, tuple(names if registry == "npm" else map(canonical, names)), source)
