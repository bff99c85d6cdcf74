"""The error itself says what to install."""

import re
from collections.abc import Iterator

from models.run import Repair
from pipelines.quickstart.repair import installs
from pipelines.quickstart.scene import Scene

ADVICE = re.compile(
    r"""(?:pip3? install|uv add|please install)\s+(?:-U\s+|--upgrade\s+)?[`'"]{0,2}(\w[\w.-]*\w)(\[[\w,-]+\])?""", re.I
)
NO_PACKAGE = {"it", "the", "them", "this", "one", "an", "either", "pip", "with", "using"}


def propose(scene: Scene) -> Iterator[Repair]:
    if scene.step in scene.installs:
        return
    # Advice that names an extra is the more exact.
    for name, extra in sorted(dict.fromkeys(ADVICE.findall(scene.output[-3000:])), key=lambda advice: not advice[1]):
        if name.lower() not in NO_PACKAGE and (edit := installs.ask_for(scene, "pypi", name, name + extra)):
            yield Repair(summary=f"Install {name}{extra}.", edits=(edit,), source="the error's own advice")
