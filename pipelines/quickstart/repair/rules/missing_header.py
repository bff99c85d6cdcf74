"""A compiler, header or shared library that building or loading a package needs."""

from collections.abc import Iterator

from models.run import Repair
from pipelines.quickstart.scene import Scene
from pipelines.sandbox import tools


def propose(scene: Scene) -> Iterator[Repair]:
    if needed := tools.for_error(scene.output):
        yield Repair(summary=f"Have {needed.name} installed first.", prerequisites=(needed,))
