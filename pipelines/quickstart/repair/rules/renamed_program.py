"""A program on PATH has nearly the name of the missing one."""

from collections.abc import Iterator
from difflib import get_close_matches

from models.run import Repair
from pipelines.quickstart.repair.wording import program_replaced
from pipelines.quickstart.scene import Scene

SHORTEST = 4


def propose(scene: Scene) -> Iterator[Repair]:
    if (command := scene.missing_command) and (other := namesake(scene, command)):
        yield Repair(summary=f"Run {other}, not {command}.", edits=program_replaced(scene, command, other))


def namesake(scene: Scene, command: str) -> str | None:
    known = scene.ask("compgen -c").output.split() if len(command) >= SHORTEST else []
    swapped = [name for name in known if sorted(name) == sorted(command) and name[0] == command[0]]
    return next(iter(swapped or get_close_matches(command, known, n=1, cutoff=0.87)), None)
