"""The install line asks for an extra by another name than the package has for it."""

import re
from collections.abc import Iterator

from models.run import Repair
from pipelines.quickstart.reader.extras import MISNAMED
from pipelines.quickstart.repair.wording import everywhere
from pipelines.quickstart.scene import Scene


def propose(scene: Scene) -> Iterator[Repair]:
    for old, new in MISNAMED.findall(scene.output):
        if edits := everywhere([scene.step], rf"(?i)([\[,] ?){re.escape(old)}(?= ?[\],])", rf"\g<1>{new}"):
            yield Repair(summary=f"Ask for the extra {new}, not {old}.", edits=edits, source="the package's metadata")
