"""What a page shows or says is typed when a command asks."""

import re

from models.runbook import Answer
from pipelines.pages.document import Block
from pipelines.quickstart.planning import naming
from pipelines.quickstart.planning.console import Typed
from pipelines.quickstart.planning.draft import Draft
from pipelines.quickstart.planning.knowledge import named_by, says

ASKED = re.compile(r"(.{2,200}?(?:[\])][:?]?(?= [^\[(]|$)|[:?›»>](?! [\[(])))(?: +(.{0,100}))?")


def shown(draft: Draft, command: str, output: str) -> tuple[Answer, ...]:
    """Lines of the output that are a question and its reply."""
    source = "\n".join([command, *(draft.files.get(path, "") for path in naming.files_in(command.replace("./", "")))])
    asks = re.search(r"(?i)input\(|prompt|confirm|question|getpass|\bread -", source)
    found = []
    for line in output.split("\n")[:200]:
        match = ASKED.fullmatch(line.strip()[:400])
        if match and (says("question", line) or (asks and match[1].rstrip(":?> ") in source)):
            found.append(Answer(prompt=match[1], text=(match[2] or "").strip()))
    return tuple(found)


def for_command(draft: Draft, block: Block, typed: Typed) -> tuple[Answer, ...]:
    found = shown(draft, typed.text, typed.output or "")
    if passwords := named_by("password", "" if found else block.lead):
        return tuple(Answer(prompt="Password", text=passwords[0]) for _ in ("typed", "repeated"))
    return found
