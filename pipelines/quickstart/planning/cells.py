"""The steps in a notebook's cell, which may mix Python with shell escapes and magics."""

import re
from collections.abc import Iterator
from itertools import groupby

from pipelines.pages.document import Block
from pipelines.quickstart.planning import code_steps, console, shell_steps
from pipelines.quickstart.planning.console import Typed
from pipelines.quickstart.planning.draft import EXCLUDED, Draft

ESCAPE = re.compile(r"^(?:!\s*|%(?=(?:pip|conda|uv|cd|ls|mkdir|cat|rm|cp)\b))")
TIMER = re.compile(r"^%time(it)? +")
MAGIC = re.compile(r"%%?[a-z]|\?|[\w.]+\?\??$")
HARMLESS_MAGICS = ("%matplotlib", "%%", "%config")


def add(draft: Draft, block: Block) -> None:
    first, _, body = block.text.partition("\n")
    count, magic = len(draft.steps), first.split()[0] if first.startswith("%%") else ""
    if written := re.match(r"%%(?:writefile|file) +(-a +)?(\S+)", first):
        _write(draft, block, written[2], body, appends=bool(written[1]))
        return
    if magic in ("%%bash", "%%sh") or block.language in ("bash", "sh"):
        _shell(draft, block, body if magic else block.text, first=1 if magic else 0)
    elif block.language != "python" or (magic and not magic.startswith(("%%time", "%%capture"))):
        draft.skip(block, f"a cell in {magic or block.language}", relied_on=True)
    else:
        _mixed(draft, block)
    if block.output and len(draft.steps) > count:
        # A saved output is one run's record, with its data and its timings, and no promise.
        draft.show(block.output, block)
        draft.change(-1, hedged=True, fails=block.role == "fails" or block.output.startswith("Traceback"))


def _write(draft: Draft, block: Block, path: str, text: str, appends: bool) -> None:
    if draft.is_excluded(block.text):
        draft.skip(block, EXCLUDED)
        return
    typed, write = Typed(text, 1, block.text.count("\n")), "append" if appends else "replace"
    draft.add(block, typed, kind="file", language="text", path=path, write=write, reason="a cell that writes a file")
    draft.hold(path, text, added=appends)


def _shell(draft: Draft, block: Block, text: str, first: int) -> None:
    for typed in console.split("\n" * first + text, draft.known):
        shell_steps.add_command(draft, block, typed)


def _mixed(draft: Draft, block: Block) -> None:
    lines, first = block.text.split("\n"), 0
    for sort, group in groupby(_sorts(lines)):
        last = first + len(list(group)) - 1
        part = lines[first : last + 1]
        if sort == "shell":
            _shell(draft, block, "\n".join(ESCAPE.sub("", line) for line in part), first)
        elif sort == "magic":
            typed, relied_on = Typed("\n".join(part), first, last), not part[0].startswith(HARMLESS_MAGICS)
            draft.skip(block, "a magic that only a notebook has", typed, relied_on=relied_on)
        elif any(line.strip() and not line.lstrip().startswith("#") for line in part):
            _python(draft, block, part, first)
        first = last + 1


def _python(draft: Draft, block: Block, lines: list[str], first: int) -> None:
    blank = next(at for at, line in enumerate(lines) if line.strip())
    code = "\n".join(
        re.sub(r"^([ \t]+)(%[a-z]|!(?!=)).*", r"\1pass", TIMER.sub("", line)) for line in lines[blank:]
    ).rstrip()
    code_steps.add_script(draft, block, "python", Typed(code, first + blank, first + blank + code.count("\n")))


def _sorts(lines: list[str]) -> Iterator[str]:
    """Whether each line is `shell`, `magic` or `python`."""
    goes_on = False
    for line in lines:
        shell = goes_on or bool(ESCAPE.match(line))
        yield "shell" if shell else "magic" if MAGIC.match(line) and not TIMER.match(line) else "python"
        goes_on = shell and line.endswith("\\")
