"""The program is there, but not in a folder on PATH."""

import posixpath
import shlex
from collections.abc import Iterator

from models.run import Edit, Repair
from pipelines.quickstart.repair.wording import program_replaced
from pipelines.quickstart.scene import Scene


def propose(scene: Scene) -> Iterator[Repair]:
    if not (command := scene.missing_command):
        return
    if scene.ask(f"test -x node_modules/.bin/{shlex.quote(command)}").exit_code == 0:
        yield Repair(summary=f"Run {command} with npx.", edits=program_replaced(scene, command, f"npx {command}"))
    for path in programs(scene, command)[:1]:
        folder = posixpath.dirname(path)
        if scene.ask(f"test -f {shlex.quote(folder)}/activate").exit_code == 0:
            activate = Edit(n=scene.step.n, new=f"source {shlex.quote(folder.removeprefix('./'))}/activate")
            yield Repair(summary="Activate the virtual environment first.", edits=(activate,))
        elif path.startswith("./"):
            edits = program_replaced(scene, command, shlex.quote(path))
            yield Repair(summary=f"Run {command} as {path}.", edits=edits)
        else:
            folder = folder.replace(scene.walk.container.home, "$HOME", 1)
            export = Edit(n=scene.step.n, new=f'export PATH="{folder}:$PATH"')
            yield Repair(summary=f"Put {folder} on PATH.", edits=(export,))


def programs(scene: Scene, command: str) -> list[str]:
    found = scene.find(command) or scene.find(command, scene.walk.container.home)
    return [
        path for path in found if scene.ask(f"test -f {shlex.quote(path)} -a -x {shlex.quote(path)}").exit_code == 0
    ]
