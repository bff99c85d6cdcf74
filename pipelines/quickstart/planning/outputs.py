"""What a page shows that a step prints."""

import re

from pipelines.pages.document import Block
from pipelines.quickstart.planning import answers, naming, servers
from pipelines.quickstart.planning.draft import Draft
from pipelines.quickstart.planning.knowledge import last_sentence, named_by, says, sentences

PRINTS = re.compile(r"\s*(print|pprint|console\.log)\b")
MARKED = re.compile(r"(?i)\s?(?:=?>|->|→|(?:outputs?|prints?|result):) ?(.*)")
REMARK = re.compile(r"\A\([a-zA-Z]+(?: [a-zA-Z]+){2,}\)\n")
VALUE = re.compile(r"""\s?(["'].*["']|[\[{(<].*|-?[\d.]+|True|False|None|true|false)$""")
# A call at the margin with a literal in its comment. A small bare number may be a footnote's.
CALL_WITH_VALUE = re.compile(
    r"""(?m)^[\w.]+\(.*\);?\s*(?:#|//) ?(?:(?:=?>|->|→) ?|(?!\d\d?$))"""
    r"""('[^'\n]*'|"[^"\n]*"|\[.*\]|-?\d+(?:\.\d+)?|[Tt]rue|[Ff]alse)\s*\Z"""
)
MODULE_SYNTAX = re.compile(r"\b(import|export|await|async|then)\b")


def add(draft: Draft, block: Block) -> None:
    """A block of output, which belongs to the step just before it."""
    step = draft.steps[-1] if draft.steps and draft.just_ran else None
    above = step and step.file == block.file and block.line < step.line
    if not step or above or step.kind == "file" or step.expect or step.opens or len(block.before) > 2:
        draft.skip(block, "output")
        return
    lead = last_sentence(block.lead)
    if servers.ADDRESS.search(lead) and not servers.ADDRESS.search(step.text) and not says("serving", block.text):
        draft.skip(block, "what a browser shows")
        return
    if "`" in lead and says("other_command", lead):
        draft.skip(block, "the output of another command")
        return
    draft.skip(block, f"the output of line {step.line}")
    draft.show(block.text, block)
    labelled = block.before or block.language or block.caption or block.role
    if (
        (says("about_files", lead) and not step.text.startswith("cat "))
        or not labelled
        or draft.blocks[-1].headings != block.headings
    ):
        draft.change(-1, hedged=True)
    if says("failure", lead) and step.kind != "server":
        draft.change(-1, fails=True)
    if step.kind == "shell" and not step.answers:
        draft.change(-1, answers=answers.shown(draft, step.text, block.text))
    if servers.shows_serving(block.text):
        servers.last_step_serves(draft)


def said_after(block: Block) -> str:
    """The sentence under a block, if it states what came of that block and does not lead to the next."""
    sentence = sentences(block.after)[0]
    return "" if sentence.endswith(":") or says("supposes", sentence.partition("because")[0]) else sentence


def from_sentence(draft: Draft, block: Block) -> None:
    """ "This prints `35`", under the block of the last step."""
    step = draft.steps[-1]
    if not draft.just_ran or step.kind not in ("shell", "code") or step.expect:
        return
    for shown in named_by("tells_output", said_after(block)):
        if not re.search(r"/|\.[a-z]+$", shown):
            draft.show(shown, block)


def from_last_comment(draft: Draft, lines: list[str]) -> None:
    """Comments that end a shell block are output if they start as a text in the script that was run does."""
    shown = "\n".join(line.removeprefix("# ") for line in lines if line.startswith("# "))
    source = "\n".join(draft.files.get(path, "") for path in naming.scripts_run_by(draft.steps[-1].text))
    if (word := re.match(r"[A-Za-z]{3,}", shown)) and re.search(rf"""(print|log)\(f?["'`]{word[0]}\b""", source):
        draft.change(-1, expect=shown)


def from_comments(draft: Draft) -> None:
    """Values in the comments on or under the last step's print calls, or the call that ends it."""
    step = draft.steps[-1]
    lines, mark = step.text.split("\n"), "#" if step.language == "python" else "//"
    shown = [_commented(lines, at, mark) for at, line in enumerate(lines) if PRINTS.match(line)]
    if any(shown):
        plain = all(shown) and not any(line.startswith(" ") and PRINTS.match(line) for line in lines)
        draft.change(-1, expect="\n".join(filter(None, shown)), hedged=not plain)
    elif not shown and (value := CALL_WITH_VALUE.search(step.text[-1000:])) and _can_echo(draft):
        draft.change(-1, expect=value[1], echo=True)


def _can_echo(draft: Draft) -> bool:
    """Node gives the last value of a script, but not that of a module or a promise."""
    if draft.steps[-1].language == "python":
        return True
    return not any(MODULE_SYNTAX.search(step.text) for step in draft.steps if step.language == "javascript")


def _commented(lines: list[str], at: int, mark: str) -> str:
    comments = lines[at].split(f" {mark}")[1:2]
    for line in [] if comments else lines[at + 1 : at + 60]:
        if not line.lstrip().startswith(mark):
            break
        comments.append(line.lstrip().removeprefix(mark))
    if not comments or not (MARKED.match(comments[0]) or VALUE.match(comments[0])):
        return ""
    text = "\n".join(match[1] if (match := MARKED.match(each)) else each.removeprefix(" ") for each in comments)
    return re.sub(r"""^(["'])([^"'\n]*)\1$""", r"\2", REMARK.sub("", text).strip())
