"""A package that is missing, but that the page's prose does tell the reader to have."""

import re
from collections.abc import Iterator

from models.run import Repair
from models.runbook import Requirement
from models.sandbox import Prerequisite
from pipelines.quickstart.planning.installs import distribution
from pipelines.quickstart.scene import Scene


def propose(scene: Scene) -> Iterator[Repair]:
    module = (scene.missing_module or "").partition(".")[0]
    name = scene.missing_npm_package or (module and distribution(module).replace("_", "-")) or scene.missing_command
    if not name or not (listed := scene.requirement(name, module) or (module and _in_passing(scene, name))):
        return
    if any(name.lower() in step.text.lower() for step in scene.installs):
        return
    reason = f"The page asks for it at {listed.file}:{listed.line}."
    kind = "npm" if scene.missing_npm_package else "pypi" if module else "apt"
    needed = Prerequisite.model_validate({"kind": kind, "name": name, "reason": reason})
    yield Repair(summary=f"Have {name} installed first.", prerequisites=(needed,))


def _in_passing(scene: Scene, name: str) -> Requirement | None:
    """As in "`Matcher` (requires `numpy`)". A plan lists no such name, since it may be an argument's."""
    asks = re.compile(rf"(?i)(?<!not )(?<!longer )\b(?:requires|needs) (?:the )?[`\[]+{re.escape(name)}[`\]]")
    for source in scene.draft.route.sources:
        if found := asks.search(source.text):
            return Requirement(name=name, file=source.path, line=source.text.count("\n", 0, found.start()) + 1)
    return None
