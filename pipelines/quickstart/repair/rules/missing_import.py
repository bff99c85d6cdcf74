"""The code uses a standard or installed module that it never imports."""

import re
import sys
from collections.abc import Iterator

from models.run import Edit, Repair
from pipelines.quickstart.scene import Scene

UNDEFINED = re.compile(r"NameError: name '(\w+)' is not defined")


def propose(scene: Scene) -> Iterator[Repair]:
    installed = {each.name.lower() for each in scene.walk.attempt.installed if each.ecosystem == "pypi"}
    for name in UNDEFINED.findall(scene.error):
        users = [step for step in scene.so_far if step.language == "python" and re.search(rf"\b{name}\.\w", step.text)]
        if users and (name in sys.stdlib_module_names or name in installed):
            yield Repair(summary=f"Import {name}.", edits=(Edit(n=users[-1].n, new=f"import {name}"),))
