"""What a command installs, and with which tool."""

import re
from dataclasses import dataclass
from functools import lru_cache

from pipelines.pages import shell_syntax
from pipelines.quickstart.planning.knowledge import table

TAKES_A_VALUE = frozenset(
    [
        "-r",
        "-c",
        "-i",
        "-f",
        "-n",
        "--requirement",
        "--index-url",
        "--extra-index-url",
        "--channel",
        "--python",
        "--group",
    ]
)


@dataclass(frozen=True)
class Install:
    tool: str
    registry: str
    packages: tuple[str, ...]
    from_source: bool
    extras: bool

    @property
    def rank(self) -> int:
        return list(table("programs")["installers"]).index(self.tool)


def canonical(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


@lru_cache(maxsize=4096)
def install_in(command: str) -> Install | None:
    if not re.search(r"install|\b(add|i|get)\b", command):
        return None
    for words in shell_syntax.commands(command):
        line = " ".join(words)
        for tool, known in table("programs")["installers"].items():
            if match := re.match(rf"(?:{known['words']})(?: |$)", line):
                return _read(tool, known["registry"], line[match.end() :].split())
    return None


def _read(tool: str, registry: str, arguments: list[str]) -> Install:
    named = [
        word
        for before, word in zip(["", *arguments], arguments, strict=False)
        if not word.startswith("-") and before not in TAKES_A_VALUE
    ]
    source = "-e" in arguments or any(
        re.match(r"(\S+@)?(git[+:]|https?:)|\.|github:|.*\.(whl|tar\.gz)$", word) for word in named
    )
    found = (
        re.match(r"(?:npm:|jsr:|conda-forge::|python3?-(?=\w))?((?:@[\w.-]+/)?\w[\w.-]*)(?![\w.-]*[+:/])", word)
        for word in named
    )
    packages = tuple(match[1] if registry == "npm" else canonical(match[1]) for match in found if match)
    return Install(tool, registry, packages, source, any("[" in word for word in named))
