"""Which commands the page has the reader type into a terminal that they have just opened."""

from pipelines.pages.document import Block
from pipelines.quickstart.planning.draft import Draft
from pipelines.quickstart.planning.knowledge import says, sentences


def mark(draft: Draft, first: int, paragraphs: list[str]) -> None:
    """Gives those steps, from index `first`, a `session`. It ends wherever the reader may have gone back."""
    if any(says("each_terminal", text) and says("shell_setup", text) for text in paragraphs):
        return
    session, previous, comments = None, None, {}
    for at in range(first, len(draft.steps)):
        step, block = draft.steps[at], draft.blocks[at]
        said = () if block is previous else block.before
        if block is not previous:
            comments = _comments(block)
            session = session if previous and block.headings == previous.headings else None
        comment = comments.get(step.line, "")
        if session and any(says("first_terminal", text) for text in (*said, comment)):
            session = None
        if _opens(comment) or (said and _opens(block.lead)):
            session = f"terminal{step.n}"
        runs_code = step.kind != "file" and step.language != "shell"
        if session and (step.before or runs_code or any(says("shell_setup", text) for text in (*said, comment))):
            session = None
        if session and step.kind != "file":
            draft.change(at, session=session, reason=f"{step.reason}, in another terminal")
        session, previous = None if step.kind == "server" else session, block


def _opens(text: str) -> bool:
    if not says("new_terminal", text):
        return False
    said = sentences(text)
    # An earlier sentence that only names a terminal may be about the block before.
    orders = [each for each in said if each is said[-1] or says("open_word", each)]
    return any(says("new_terminal", each) and not says("any_terminal", each) for each in orders)


def _comments(block: Block) -> dict[int, str]:
    """By the line that each stands above."""
    rows = enumerate(block.text.split("\n"))
    return {block.line_at(row + 1): text for row, text in rows if text.startswith("#")}
