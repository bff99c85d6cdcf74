"""What can be counted in a plan."""

import re

from models.radar import Shape
from models.run import SURE
from models.runbook import Runbook, Step
from pipelines.quickstart.planning.installs import Install, install_in

PINNED = re.compile(r"==|~=|<\s*\d|\w@[~^]?\d")


def of(runbook: Runbook) -> Shape:
    steps, installing = runbook.steps, [step for step in runbook.steps if _install(step)]
    return Shape(
        steps=len(steps),
        code_steps=sum(step.kind == "code" for step in steps),
        file_steps=sum(step.kind == "file" for step in steps),
        servers=sum(step.kind == "server" for step in steps),
        installs=len(installing),
        unpinned_installs=sum(not PINNED.search(step.text) for step in installing) + len(runbook.assumes),
        shown_outputs=sum(step.expect is not None and not step.hedged for step in steps),
        secrets=len({name for step in steps for name in step.needs}),
        placeholders=len({text for step in steps for text in step.placeholders}),
        unsupported=sum(step.unsupported is not None for step in steps),
        guesses=sum(step.confidence < SURE for step in steps),
        gaps=sum(block.relied_on for block in runbook.skipped),
    )


def installed(runbook: Runbook) -> list[str]:
    """As `pypi:NAME` or `npm:NAME`, in the page's order."""
    installs = (found for found in map(_install, runbook.steps) if found and found.registry in ("pypi", "npm"))
    return [f"{found.registry}:{name}" for found in installs for name in found.packages]


def _install(step: Step) -> Install | None:
    return install_in(step.text) if step.kind == "shell" else None
