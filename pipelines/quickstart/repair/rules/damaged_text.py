"""Text that an editor or a copy has damaged: curly quotes, long dashes, a lost backslash, a heredoc's end."""

import html
import re
from collections.abc import Iterator
from itertools import pairwise

from models.run import Edit, Repair
from pipelines.quickstart.repair.wording import rewritten
from pipelines.quickstart.scene import Scene

PLAIN = str.maketrans({"“": '"', "”": '"', "„": '"', "‘": "'", "’": "'", "\xa0": " ", "\u200b": "", "\ufeff": ""})
DASH_BEFORE_WORD = re.compile(r"(?<=\s)-?[–—−]-?(?=[A-Za-z][\w-])")
DASH = re.compile(r"(?<=\s)[–—−](?=\w)|(?<=\w)[–‑−](?=\w)")
HEREDOC = re.compile(r"<<-?\s*['\"]?(\w+)")
CONTINUES = re.compile(r"\s*(?:--?[A-Za-z]|&&|\|)")


def propose(scene: Scene) -> Iterator[Repair]:
    written = [
        step for step in scene.so_far if step.kind == "file" and (step.path or "").split("/")[-1] in scene.output
    ]
    for step in (scene.step, *written[::-1]):
        mended = DASH.sub("-", DASH_BEFORE_WORD.sub("--", step.text.translate(PLAIN)))
        if step.language == "shell":
            mended = re.sub(r"\\[ \t]+$", r"\\", mended, flags=re.MULTILINE)
            mended = re.sub(r"&(?:amp|lt|gt|quot);", lambda entity: html.unescape(entity[0]), mended)
            for word in HEREDOC.findall(mended):
                mended = re.sub(rf"^[ \t]*{word}[ \t]*$", word, mended, flags=re.MULTILINE)
        if edits := rewritten(step, mended):
            yield Repair(summary="Restore the plain characters that a shell or compiler expects.", edits=edits)
    if edits := _backslash(scene):
        yield Repair(summary="Add the backslash that continues the command.", edits=edits)


def _backslash(scene: Scene) -> tuple[Edit, ...]:
    """Without it the next line is a step of its own, and either of the two may be the one that breaks."""
    near = [step for step in scene.steps if abs(step.n - scene.step.n) <= 1 and step.language == "shell"]
    for first, second in pairwise(near):
        if second.line == first.end_line + 1 and CONTINUES.match(second.text):
            return rewritten(first, first.text + " \\")
    lost = r"(?<![\\\s])[ \t]*\n(?=\s+--?[A-Za-z])"
    return rewritten(scene.step, re.sub(lost, " \\\\\n", scene.step.text)) if scene.step.language == "shell" else ()
