"""A subcommand that was renamed, or split into two words."""

import re
from collections.abc import Iterator

from models.run import Repair
from pipelines.pages.shell_syntax import commands
from pipelines.quickstart.repair import help_text
from pipelines.quickstart.repair.wording import calling, everywhere
from pipelines.quickstart.scene import Scene

REFUSED = re.compile(
    r"(?:no such (?:sub)?command|invalid choice|(?:unknown|unrecognized) (?:sub)?command|missing script)\W+([\w:-]+)"
    r"|'([\w:-]+)' is not a \w+ command",
    re.IGNORECASE,
)
LISTED = re.compile(r"^[│ ]+([a-z][\w:-]*)(?:\s{2,}|$)", re.MULTILINE)
CHOICES = re.compile(r"\{([\w,:-]+)\}|choose from ([^)]*)")


def refused_subcommand(scene: Scene) -> tuple[tuple[str, ...], str] | None:
    found = REFUSED.search(scene.output) if scene.step.language == "shell" else None
    word = (found[1] or found[2]) if found else ""
    return next(((words, word) for words in commands(scene.step.text) if word in words[1:]), None)


def propose(scene: Scene) -> Iterator[Repair]:
    if not (refused := refused_subcommand(scene)):
        return
    words, word = refused
    text, source = help_text.read(scene, words[: words.index(word, 1)])
    choices = " ".join(map("".join, CHOICES.findall(text + scene.output)))
    hinted = help_text.suggested(scene.output)
    offered = [*LISTED.findall(text), *re.findall(r"[\w:-]+", choices), *hinted]
    first, _, rest = word.replace("_", "-").replace(":", "-").partition("-")
    split = [f"{one} {other}" for one, other in ((first, rest), (rest, first)) if rest and one in offered]
    flag = [f"--{word}"] if f"--{word} " in text else []
    for other in (*split, *flag, *help_text.nearest(word, offered, hinted)):
        edits = everywhere(calling(scene, words[0]), rf"(?<=\s){re.escape(word)}(?=\s|$)", other, count=1)
        yield Repair(summary=f"The subcommand {word} is now {other}.", edits=edits, source=source)
