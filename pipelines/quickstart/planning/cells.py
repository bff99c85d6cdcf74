"""The steps in a notebook's cell, which may mix Python with shell escapes and magics."""

import re
from itertools import groupby

from pipelines.pages.document import Block
from pipelines.quickstart.planning import code_steps, console, shell_steps
from pipelines.quickstart.planning.console import Typed
from pipelines.quickstart.planning.draft import Draft

ESCAPE = re.compile(r"!\s*|%(?=(?:pip|conda|uv|cd|ls|mkdir|cat|rm|cp)\b)")
TIMER = re.compile(r"^%time(it)? +")


def add(draft: Draft, block: Block) -> None:
    first, _, body = block.text.partition("\n")
    count, end = len(draft.steps), block.text.count("\n")
    if written := re.match(r"%%(?:writefile|file) +(-a +)?(\S+)", first):
        write = "append" if written[1] else "replace"
        draft.add(
            block,
            Typed(body, 1, end),
            kind="file",
            language="text",
            path=written[2],
            write=write,
            reason="a cell that writes a file",
        )
        draft.files[written[2]] = body
        draft.mentioned.add(written[2])
        return
    if re.match(r"%%(bash|sh)\b", first) or block.language in ("bash", "sh"):
        for typed in console.split(f"\n{body}" if first.startswith("%%") else block.text, draft.known):
            shell_steps.add_command(draft, block, typed)
    elif block.language != "python" or (first.startswith("%%") and not re.match(r"%%(time|capture)", first)):
        draft.skip(block, f"a cell in {first.split()[0] if first.startswith('%%') else block.language}", relied_on=True)
    else:
        _mixed(draft, block)
    if block.output and len(draft.steps) > count:
        # A saved output is one run's record, with its data and its timings, and no promise.
        draft.show(block.output, block)
        draft.change(-1, hedged=True, fails=block.output.startswith("Traceback"))


def _mixed(draft: Draft, block: Block) -> None:
    lines = list(enumerate(block.text.split("\n")))
    continued = {
        at + 1
        for at, line in lines
        if line.endswith("\\")
        and (
            line.startswith("!")
            or (not line.startswith(tuple("abcdefghijklmnopqrstuvwxyz")) and block.text.startswith(("!", "%pip")))
        )
    }
    for sort, group in groupby(lines, key=lambda pair: "shell" if pair[0] in continued else _sort(pair[1])):
        numbers, texts = zip(*group, strict=True)
        padding = "\n" * numbers[0]
        if sort == "shell":
            for typed in console.split(
                padding + "\n".join(ESCAPE.sub("", text, count=1) if ESCAPE.match(text) else text for text in texts),
                draft.known,
            ):
                shell_steps.add_command(draft, block, typed)
        elif sort == "magic":
            draft.skip(
                block,
                "a magic that only a notebook has",
                Typed("\n".join(texts), numbers[0], numbers[-1]),
                relied_on=not texts[0].startswith(("%matplotlib", "%%", "%config")),
            )
        elif any(text.strip() and not text.lstrip().startswith("#") for text in texts):
            blank = next(at for at, text in enumerate(texts) if text.strip())
            code = "\n".join(
                re.sub(r"^([ \t]+)[%!].*", r"\1pass", TIMER.sub("", text)) for text in texts[blank:]
            ).rstrip()
            code_steps.add_script(
                draft, block, "python", Typed(code, numbers[blank], numbers[blank] + code.count("\n"))
            )


def _sort(line: str) -> str:
    if ESCAPE.match(line):
        return "shell"
    return "magic" if re.match(r"%%?[a-z]|\?|[\w.]+\?\??$", line) and not TIMER.match(line) else "python"
