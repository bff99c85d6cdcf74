"""The step is typed into a new terminal, which lacks what the page set up in the first."""

import re
import shlex
from collections.abc import Iterator

from models.run import Edit, Repair
from pipelines.quickstart.reader.terminals import assigned
from pipelines.quickstart.scene import Scene

ASSIGNS = re.compile(r"(?:^|&& )((?:export +)?\w+=(?:[^\s\"'`;&(]|\"[^\"`(\n]*\"|'[^'\n]*')*)(?= *(?:$|&&|#))", re.M)
SOURCES = re.compile(r"(?:^|&& )((?:source|\.) +[^\s;&]+)", re.MULTILINE)
VENV = "the virtual environment"


def propose(scene: Scene) -> Iterator[Repair]:
    """A value that a command made, such as a random token, would not be the same again, so it is never repeated."""
    sourced, settings = SOURCES.findall(_elsewhere(scene)), ASSIGNS.findall(_elsewhere(scene))
    if wanted := lost(scene):
        sourced = sourced if VENV in wanted else []
        settings = [line for line in settings if assigned(line).intersection(wanted)]
    if lines := dict.fromkeys([*sourced, *settings]):
        again = Edit(n=scene.step.n, new="\n".join(lines))
        yield Repair(summary="Repeat the first terminal's set-up in the new one.", edits=(again,))


def lost(scene: Scene) -> list[str]:
    """What the break points to, of all that only another terminal has."""
    earlier = _elsewhere(scene)
    named = {*re.findall(r"\w+", scene.error), *re.findall(r"\$\{?(\w+)(?![\w:-])", scene.step.text)}
    names = [name for name in sorted(assigned(earlier) & named) if _unset(scene, name)]
    activation = next((line for line in SOURCES.findall(earlier)[::-1] if "/activate" in line), None)
    if activation and (scene.missing_command or scene.missing_module) and _unset(scene, "VIRTUAL_ENV"):
        command = scene.missing_command
        look = ["command", "-v", command] if command else ["python", "-c", f"import {scene.missing_module}"]
        names += [] if scene.ask(f"{activation} && {shlex.join(look)}").exit_code else [VENV]
    return names


def _unset(scene: Scene, name: str) -> bool:
    return bool(scene.ask(f"test -v {name}").exit_code)


def _elsewhere(scene: Scene) -> str:
    here = scene.step.session if scene.step.language == "shell" else None
    steps = (step for step in scene.so_far if here and step.n < scene.step.n and step.session != here)
    return "\n".join(step.text for step in steps if step.kind == "shell" and "<<" not in step.text)
