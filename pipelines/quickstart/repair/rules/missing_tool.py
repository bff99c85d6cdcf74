"""A system tool that the page takes for granted."""

import re
from collections.abc import Iterator

from models.run import Repair
from pipelines.quickstart.scene import Scene
from pipelines.sandbox import tools


def propose(scene: Scene) -> Iterator[Repair]:
    command = scene.missing_command
    if command and (tool := tools.for_command(command)) and not _claims_to_install(scene, command):
        yield Repair(summary=f"Have {tool.name} installed first.", prerequisites=(tool,))


def _claims_to_install(scene: Scene, command: str) -> bool:
    as_argument = re.compile(rf"\b(?:install|add|i)\b[^;&|\n]*\s['\"]?{re.escape(command)}(?![\w./-])")
    return any(as_argument.search(step.text) for step in scene.installs if step.n < scene.step.n)
