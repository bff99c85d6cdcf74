"""Which of a README's later examples may lean on something that the reader is left to supply."""

from models.runbook import Step
from pipelines.pages.document import Block
from pipelines.quickstart.planning import snippets, tour
from pipelines.quickstart.planning.draft import LOOSE, Draft
from pipelines.quickstart.planning.installs import install_in
from pipelines.quickstart.planning.knowledge import matches, says


def mark(draft: Draft, first: int) -> None:
    """Lowers the confidence of each such step from index `first`."""
    using = [at for at in range(first, len(draft.steps)) if _uses(draft.steps[at])] if draft.readme else []
    for at in using[1:]:
        step, block = draft.steps[at], draft.blocks[at]
        if block.headings != draft.blocks[using[0]].headings and step.confidence > LOOSE and _is_loose(step, block):
            draft.change(at, confidence=LOOSE)


def _uses(step: Step) -> bool:
    if step.kind == "file":
        return False
    return step.language != "shell" or not (install_in(step.text) or matches("preparations", step.text))


def _is_loose(step: Step, block: Block) -> bool:
    """It is no whole program, and the page neither orders it nor shows what comes of it."""
    title = block.headings[-1].title if block.headings else ""
    led = tour.orders(block) or any(says(f"{kind}_heading", title) for kind in ("start", "step", "usage"))
    whole = step.language != "shell" and snippets.read(step.text, step.language).imports
    return not (led or whole or step.expect or block.role)
