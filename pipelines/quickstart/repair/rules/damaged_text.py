"""Text that an editor or a copy has damaged: curly quotes, long dashes, a lost backslash, a heredoc's end."""

import html
import re
from collections.abc import Iterator

from models.run import Repair
from pipelines.quickstart.repair.wording import rewritten
from pipelines.quickstart.scene import Scene

PLAIN = str.maketrans({"“": '"', "”": '"', "„": '"', "‘": "'", "’": "'", "\xa0": " ", "\u200b": "", "\ufeff": ""})
DASH_BEFORE_WORD = re.compile(r"(?<=\s)-?[–—−]-?(?=[A-Za-z][\w-])")
DASH = re.compile(r"(?<=\s)[–—−](?=\w)|(?<=\w)[–‑−](?=\w)")
HEREDOC = re.compile(r"<<-?\s*['\"]?(\w+)")
LOST_BACKSLASH = re.compile(r"(?<![\\\s])[ \t]*\n(?=[ \t]*(?:--?[A-Za-z]|&&|\|))")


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
    if scene.step.language == "shell" and (
        edits := rewritten(scene.step, LOST_BACKSLASH.sub(r" \\\n", scene.step.text))
    ):
        yield Repair(summary="Add the backslash that continues the command.", edits=edits)
