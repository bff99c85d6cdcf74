"""An option that was renamed, or that became an argument."""

import re
from collections.abc import Iterator
from itertools import pairwise

from models.run import Repair
from pipelines.pages.shell_syntax import commands
from pipelines.quickstart.repair import help_text
from pipelines.quickstart.repair.wording import calling, everywhere
from pipelines.quickstart.scene import Scene

REFUSED = re.compile(
    r"(?:no such|unrecognized|unknown|invalid|illegal|unexpected|bad) "
    r"(?:option|argument|flag)s?\W*?(-{0,2}[a-z][\w-]*)",
    re.IGNORECASE,
)
VALUED = re.compile(r"(--[\w-]+)(?:=| {1,12})(?:[A-Z]{2,}\b|<)")


def refused_flag(scene: Scene) -> tuple[tuple[str, ...], str] | None:
    """The command and the option that it does not know. Some programs name the option without its dashes."""
    if scene.step.language != "shell":
        return None
    for name in REFUSED.findall(scene.output):
        for words in commands(scene.step.text):
            for flag in (word.partition("=")[0] for word in words if word.startswith("-")):
                if flag.lstrip("-") == name.lstrip("-"):
                    return words, flag
    return None


def propose(scene: Scene) -> Iterator[Repair]:
    if not (refused := refused_flag(scene)):
        return
    words, flag = refused
    text, source = help_text.read(scene, words)
    steps, as_word = calling(scene, words[0]), rf"(?<=\s){re.escape(flag)}(?![\w-])"
    if _is_an_argument(flag, text):
        old, new = (as_word, flag.lstrip("-")) if flag == words[-1] else (rf"{as_word}[= ]\s*", "")
        summary = f"{flag} is now an argument, not an option."
        yield Repair(summary=summary, edits=everywhere(steps, old, new), source=source)
    value = next((word for before, word in pairwise(words) if before == flag and word[0] != "-"), "")
    others = _namesakes(flag, text, scene.output)
    # Where the program has just one option that takes a value, and the page does not use it, that is the new name.
    spare = set(VALUED.findall(text)) - {word.partition("=")[0] for word in words}
    for other in others or (spare if len(spare) == 1 and (value or flag not in words) else ()):
        yield Repair(summary=f"{flag} is now {other}.", edits=everywhere(steps, as_word, other), source=source)
    as_written = flag in words and flag in scene.draft.origins[scene.step.n].text
    if text and as_written and not others and not value.isdigit():
        edits = everywhere(steps, rf"[ \t]+{re.escape(flag)}(?![\w=-])", "")
        yield Repair(summary=f"Leave out {flag}, which the program no longer has.", edits=edits, source=source)


def _spelling(flag: str) -> str:
    return flag.lstrip("-").replace("-", "[-_]")


def _is_an_argument(flag: str, help_: str) -> bool:
    """The help has its name without dashes, in the usage line or at the head of a row."""
    name = _spelling(flag)
    listed = rf"(?im)^\W*usage:.*(?<![\w-]){name}\b|^[^\w-]*{name}(?:\s{{2,}}|$)"
    return len(flag) > 2 and bool(re.search(listed, help_))


def _namesakes(flag: str, help_: str, error: str) -> list[str]:
    """Options that the help calls its successors, then those with nearly its name."""
    successor = rf"(?m)^\W*?(?:-\w,? +)?(--[\w-]+).*(?:formerly|was|replaces|instead of)\W+{_spelling(flag)}\b"
    hinted = help_text.suggested(error)
    offered = [*re.findall(r"(?<![\w-])--[a-zA-Z][\w-]*", help_), *(word for word in hinted if word[0] == "-")]
    return [*re.findall(successor, help_), *help_text.nearest(flag, offered, hinted)]
