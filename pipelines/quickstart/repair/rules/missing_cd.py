"""The file that a step needs is in a folder that the page never enters."""

import posixpath
import re
import shlex
from collections.abc import Iterator

from models.run import Edit, Repair
from pipelines.pages.shell_syntax import commands
from pipelines.quickstart.scene import Scene
from pipelines.quickstart.tables import table

NOT_THERE = re.compile(r"no such file|ENOENT|not found|does not exist|could not|cannot|can't|not a git|no module", re.I)


def propose(scene: Scene) -> Iterator[Repair]:
    if scene.step.language != "shell" or scene.missing_command or not NOT_THERE.search(scene.output):
        return
    here = scene.ask("pwd").output.strip()
    for name in _wanted(scene):
        if scene.ask(f"test -e {shlex.quote(name)}").exit_code == 0:
            continue
        found = scene.find(name) or scene.find(name, scene.walk.container.workdir)
        if found:
            folder = posixpath.relpath(posixpath.join(here, found[0].removesuffix(name)), here)
            cd = Edit(n=scene.step.n, new=f"cd {shlex.quote(folder)}")
            yield Repair(summary=f"Change to {folder}, where {name} is.", edits=(cd,))
            return


def _wanted(scene: Scene) -> list[str]:
    """Files that the command and its error both name, then those by which the program knows its project."""
    every = commands(scene.step.text)
    words = [word.removeprefix("./") for command in every for word in command if word[0] not in "-/~$"]
    named = [
        word for word in words if (word in scene.error and re.search(r"[./]\w", word)) or f"{word}: No" in scene.error
    ]
    named += [f"{word.partition(':')[0]}.py" for word in words if re.fullmatch(r"\w+:\w+", word)]
    named += re.findall(r"(?<![\w/])[\w-]+\.(?:json|toml|ya?ml|cfg|ini|txt|csv|py)\b", scene.error)
    markers = table("programs")["project_files"]
    return list(dict.fromkeys([*named, *(markers[command[0]] for command in every if command[0] in markers)]))
