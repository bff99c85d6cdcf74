"""The error says what a name is called now."""

import re
from collections.abc import Iterator

from models.run import Repair
from pipelines.quickstart.repair.wording import everywhere
from pipelines.quickstart.scene import Scene

NAME = r"""[`'"]?(-{0,2}[A-Za-z](?:[\w.-]*\w)?)(?:\(\))?[`'"]?"""
GONE = r" (?:(?:option|flag|command|argument) )?(?:is|was|has been) (?:now )?"
ADVICE = (
    re.compile(rf"{NAME}{GONE}(?:renamed|replaced) (?:to|by|with) {NAME}"),
    re.compile(rf"{NAME}{GONE}(?:removed|deprecated|no longer)\b.{{0,80}}?\b[Uu]se {NAME}(?: instead|\.?$)", re.M),
    re.compile(rf"(?:attribute|name|keyword argument) {NAME}(?: is not defined)?\. Did you mean:? {NAME}\?"),
)


def propose(scene: Scene) -> Iterator[Repair]:
    steps = [step for step in scene.steps if step not in scene.installs]
    for old, new in dict.fromkeys(pair for advice in ADVICE for pair in advice.findall(scene.output[-3000:])):
        # Leave a definition of the old name alone, or the page would only be renaming its own.
        if edits := everywhere(steps, rf"(?<![\w-])(?<!def )(?<!['\"]){re.escape(old)}(?![\w-])", new):
            yield Repair(summary=f"Write {new}, not {old}.", edits=edits, source="the error's own advice")
