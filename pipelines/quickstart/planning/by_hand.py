"""Work that the page orders in words alone, and that FirstRun therefore cannot do."""

import posixpath
from collections.abc import Sequence

from models.runbook import Skipped, Step
from pipelines.pages.document import Block, Item, Prose
from pipelines.quickstart.planning import naming
from pipelines.quickstart.planning.draft import Draft
from pipelines.quickstart.planning.knowledge import matches, says, sentences

REASON = "an order in words alone, which FirstRun cannot carry out"
NEAR = 6
"""The block that shows what a sentence orders is among this many paragraphs and blocks after it."""


def note(draft: Draft, followed: Sequence[Item]) -> None:
    """Lists each such order among what was not run, so that a later break is not blamed on the page."""
    steps: dict[Item, list[Step]] = {}
    for block, step in zip(draft.blocks, draft.steps, strict=True):
        steps.setdefault(block, []).append(step)
    written = _written(draft.steps)
    for at, item in enumerate(followed):
        if not isinstance(item, Prose) or any(scope.kind == "note" for scope in item.scopes):
            continue
        ahead = [step for each in followed[at : at + NEAR] for step in steps.get(each, ())]
        introduces = at + 1 < len(followed) and isinstance(followed[at + 1], Block)
        said = sentences(item.text)
        for sentence in said:
            shown = introduces and sentence is said[-1] and not says("then_run", sentence)
            undone = _orders_work(sentence) and not shown and not _is_done(sentence, ahead, written)
            if undone or _orders_new_shell(sentence, draft.steps):
                order = Skipped(text=sentence, file=item.file, line=item.line, reason=REASON, relied_on=True)
                draft.skipped.append(order)


def _orders_work(sentence: str) -> bool:
    if not says("by_hand", sentence) or any(says(cue, sentence) for cue in ("not_an_order", "example", "purpose")):
        return False
    return bool(naming.files_in(sentence)) or says("a_folder", sentence)


def _orders_new_shell(sentence: str, steps: Sequence[Step]) -> bool:
    if not says("new_shell", sentence):
        return False
    last = [step.text for step in steps if matches("sets_up_shell", f"{step.path} {step.text}")][-1:]
    return any(not text.startswith(("source ", ". ")) for text in last)


def _is_done(sentence: str, ahead: Sequence[Step], written: set[str]) -> bool:
    named = set(map(posixpath.basename, naming.files_in(sentence)))
    makes = says("create_file", sentence) or says("save_previous", sentence)
    if named & (written if makes else _written(ahead)):
        return True
    # Saving a file makes its folder.
    if not named and any("/" in (step.path or "") for step in ahead):
        return True
    return any(step.kind == "shell" and matches("file_work", step.text) for step in ahead)


def _written(steps: Sequence[Step]) -> set[str]:
    return {posixpath.basename(step.path) for step in steps if step.path}
