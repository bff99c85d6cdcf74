"""An option that was renamed, or that became an argument."""

import re
from collections.abc import Iterator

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
    for name in REFUSED.findall(scene.output) if scene.step.language == "shell" else ():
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
    steps, as_word = calling(scene, words[0]), rf"(?<=\s){re.escape(flag)}"
    name = flag.lstrip("-").replace("-", "[-_]")
    if len(flag) > 2 and re.search(rf"^\W*usage:.*(?<![\w-]){name}\b|^[^\w-]*{name}(?:\s{{2,}}|$)", text, re.I | re.M):
        takes_value = flag != words[-1]
        edits = (
            everywhere(steps, rf"{as_word}[= ]\s*", "") if takes_value else everywhere(steps, as_word, flag.lstrip("-"))
        )
        yield Repair(summary=f"{flag} is now an argument, not an option.", edits=edits, source=source)
    offered, hinted = re.findall(r"(?<![\w-])--[a-zA-Z][\w-]*", text), help_text.suggested(scene.output)
    described = re.findall(rf"^\W*?(?:-\w,? +)?(--[\w-]+).*(?:formerly|was|replaces|instead of)\W+{name}\b", text, re.M)
    others = [*described, *help_text.nearest(flag, [*offered, *(h for h in hinted if h[0] == "-")], hinted)]
    value = next((word for word in words[words.index(flag) + 1 :][:1] if word[0] != "-"), "") if flag in words else ""
    # Where the program has just one option that takes a value, and the page does not use it, that is the new name.
    spare = set(VALUED.findall(text)) - {word.partition("=")[0] for word in words}
    for other in others or (spare if len(spare) == 1 and (value or flag not in words) else ()):
        edits = everywhere(steps, rf"{as_word}(?![\w-])", other)
        yield Repair(summary=f"{flag} is now {other}.", edits=edits, source=source)
    as_written = flag in words and flag in scene.draft.origins[scene.step.n].text
    if text and as_written and not others and not value.isdigit():
        edits = everywhere(steps, rf"[ \t]+{re.escape(flag)}(?![\w=-])", "")
        yield Repair(summary=f"Leave out {flag}, which the program no longer has.", edits=edits, source=source)
