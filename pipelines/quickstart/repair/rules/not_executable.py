"""The page saves a script and runs it, and never makes it executable."""

import re
import shlex
from collections.abc import Iterator

from models.run import Edit, Repair
from pipelines.quickstart.scene import Scene

DENIED = re.compile(r"^bash: (\S*/\S+): Permission denied", re.MULTILINE)


def propose(scene: Scene) -> Iterator[Repair]:
    if scene.result.exit_code == 126 and (script := DENIED.search(scene.output)):
        chmod = Edit(n=scene.step.n, new=f"chmod +x {shlex.quote(script[1])}")
        yield Repair(summary=f"Make {script[1]} executable first.", edits=(chmod,))
