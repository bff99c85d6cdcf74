"""Change what a page's own install line asks for."""

import re
import shlex

from models.run import Edit
from models.runbook import Step
from pipelines.pages.shell_syntax import parse, walk
from pipelines.quickstart.scene import Scene

# The installers that can be asked for one more library.
INSTALLERS = {
    "pypi": re.compile(r"(?:pip[\d.]*\s+install|uv\s+add|poetry\s+add|pdm\s+add|pipenv\s+install)\s"),
    "npm": re.compile(r"(?:npm|pnpm|yarn|bun)\s+(?:install|i|add)\b(?!.*\s(?:-g|--global)\b)"),
}
ONLY_TOOLING = re.compile(r"install(?:\s+(?:-\S+|pip|setuptools|wheel|uv|poetry|pipenv|pipx|virtualenv))+\s*$")


def ask_for(scene: Scene, ecosystem: str, name: str, requirement: str) -> Edit | None:
    """Put `requirement` where an install line names `name`, or else at the end of the last one."""
    lines = [found for step in scene.installs if step.n <= scene.step.n for found in _lines(step, ecosystem)]
    for step, line in reversed(lines):
        if found := naming(name).search(line):
            spec = _quoted(_keeping(found, requirement))
            return Edit(n=step.n, old=line, new=line[: found.start()] + spec + line[found.end() :])
    return next((Edit(n=step.n, old=line, new=f"{line} {_quoted(requirement)}") for step, line in lines[::-1]), None)


def _keeping(old: re.Match[str], requirement: str) -> str:
    """A new extra keeps the versions that the page asked for, and new versions keep its extras."""
    if "[" in requirement:
        return requirement + (old["versions"] or "")
    return re.sub(r"^[\w.-]+", lambda name: name[0] + (old["extras"] or ""), requirement)


def naming(name: str) -> re.Pattern[str]:
    """A package as an argument, with any extras, versions and quotes."""
    spelt = "[-_.]".join(map(re.escape, re.split("[-_.]", name)))
    parts = rf"""(['"]?){spelt}(?P<extras>\[[^\]]*\])?(?P<versions>[<>=~!@][^\s'"]*)?\1"""
    return re.compile(rf"(?<=\s){parts}(?=\s|$)", re.IGNORECASE)


def _lines(step: Step, ecosystem: str) -> list[tuple[Step, str]]:
    texts = ((node.text or b"").decode() for node in walk(parse(step.text)) if node.type == "command")
    return [(step, text) for text in texts if INSTALLERS[ecosystem].search(text) and not ONLY_TOOLING.search(text)]


def _quoted(word: str) -> str:
    # Double quotes work in every reader's shell, Windows' too.
    return word if shlex.quote(word) == word else f'"{word}"'
