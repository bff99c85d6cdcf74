"""A page with no install step may take its own package for granted."""

from collections.abc import Iterator

from models.run import Repair
from models.sandbox import Prerequisite
from pipelines.quickstart.scene import Scene


def propose(scene: Scene) -> Iterator[Repair]:
    missing = scene.missing_command or scene.missing_module or scene.missing_npm_package
    if missing and scene.draft.runbook.assumes and not scene.find(missing):
        named = [package.partition(":") for package in scene.draft.runbook.assumes]
        reason = "The page has no install step, so it assumes this package."
        packages = tuple(
            Prerequisite.model_validate({"kind": kind, "name": name, "reason": reason}) for kind, _, name in named
        )
        yield Repair(summary=f"Have {', '.join(name for *_, name in named)} installed first.", prerequisites=packages)
