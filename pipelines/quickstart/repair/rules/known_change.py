"""A change in a language or a widely used library that has one known replacement."""

import re
from collections.abc import Iterator

from models.run import Repair
from pipelines.quickstart.repair.wording import everywhere
from pipelines.quickstart.scene import Scene
from pipelines.quickstart.tables import table


def propose(scene: Scene) -> Iterator[Repair]:
    for change in table("changes")["change"]:
        if re.search(change["when"], scene.output):
            once = change.get("once", False)
            edits = everywhere(scene.steps, change["old"], change["new"], count=int(once))
            if edits:
                yield Repair(summary=change["summary"], edits=edits[:1] if once else edits)
