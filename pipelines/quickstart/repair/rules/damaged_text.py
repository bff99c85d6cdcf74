"""Text that an editor or a copy has damaged: curly quotes, long dashes, a lost backslash, a heredoc's end."""

import html
import re
from collections.abc import Iterator

from models.run import Repair
from models.runbook import Step
from pipelines.quickstart.repair.wording import rewritten
from pipelines.quickstart.scene import Scene

PLAIN = str.maketrans({"“": '"', "”": '"', "„": '"', "‘": "'", "’": "'", "\xa0": " ", "\u200b": "", "\ufeff": ""})
DASH_BEFORE_WORD = re.compile(r"(?<=\s)-?[–—−]-?(?=[A-Za-z][\w-])")
DASH = re.compile(r"(?<=\s)[–—−](?=\w)|(?<=\w)[–‑−](?=\w)")
HEREDOC = re.compile(r"<<-?\s*['\"]?(\w+)")
LOST_BACKSLASH = re.compile(r"(?<![\\\s])[ \t]*\n(?=[ \t]*(?:--?[A-Za-z]|&&|\|))")


def propose(scene: Scene) -> Iterator[Repair]:
    echoed = {character for character in scene.output if not character.isascii()}
    earlier = [
        step
        for step in scene.so_far[::-1]
        if step is not scene.step
        and (echoed & set(step.text) or (step.path and step.path.split("/")[-1] in scene.output))
    ]
    for step in (scene.step, *earlier):
        # One long dash may have been two hyphens, as in --help, or one, as in -la.
        for mended in dict.fromkeys(_plain(step, hyphens) for hyphens in ("--", "-")):
            if edits := rewritten(step, mended):
                yield Repair(summary="Restore the plain characters that a shell or compiler expects.", edits=edits)
    if scene.step.language == "shell" and (
        edits := rewritten(scene.step, LOST_BACKSLASH.sub(r" \\\n", scene.step.text))
    ):
        yield Repair(summary="Add the backslash that continues the command.", edits=edits)


def _plain(step: Step, hyphens: str) -> str:
    text = DASH.sub("-", DASH_BEFORE_WORD.sub(hyphens, step.text.translate(PLAIN)))
    if step.language == "shell":
        text = re.sub(r"\\[ \t]+$", r"\\", text, flags=re.MULTILINE)
        text = re.sub(r"&(?:amp|lt|gt|quot);", lambda entity: html.unescape(entity[0]), text)
        for word in HEREDOC.findall(text):
            text = re.sub(rf"^[ \t]*{word}[ \t]*$", word, text, flags=re.MULTILINE)
    return text
