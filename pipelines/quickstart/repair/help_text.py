"""What a program says about its own options and subcommands."""

import re
import shlex
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher

from pipelines.quickstart.scene import Scene
from pipelines.quickstart.tables import table

SUGGESTED = re.compile(
    r"(?:did you mean|possible options|most similar \w+ (?:is|are)|similar \w+ exists)(.{0,200})", re.I | re.S
)


def read(scene: Scene, words: Sequence[str]) -> tuple[str, str]:
    """The help of the deepest subcommand in `words` that has one, and the command that printed it."""
    path = list(words[:1])
    for word in words[1:4]:
        if word.startswith("-") and word != "-m":
            break
        path.append(word)
    while path:
        command = shlex.join([*path, "--help"])
        done = scene.ask(f"COLUMNS=200 {command}", 30)
        if re.search(r"(?i)usage|options|commands", done.output) and (done.exit_code == 0 or len(path) == 1):
            return done.output, command
        path.pop()
    return "", ""


def suggested(output: str) -> list[str]:
    found = SUGGESTED.search(output)
    return re.findall(r"-{0,2}\w[\w:-]*", found[1].partition("\n\n")[0]) if found else []


def nearest(word: str, offered: Iterable[str], hinted: Sequence[str]) -> list[str]:
    """Those that can mean the same as `word`. A program suggests its least distant name even when that is far."""
    bare = word.lstrip("-")
    alike = next((names for names in table("programs")["synonyms"] if bare in names), ())
    rated = []
    for other in dict.fromkeys(offered):
        likeness = SequenceMatcher(None, bare, other.lstrip("-")).ratio()
        shorter, longer = sorted((bare, other.lstrip("-")), key=len)
        contained = len(shorter) > 2 and shorter in longer and longer != f"no-{shorter}"
        if other != word and (
            contained or other.lstrip("-") in alike or likeness >= (0.6 if other in hinted else 0.78)
        ):
            rated.append((other in hinted, likeness, other))
    return [other for *_, other in sorted(rated, reverse=True)[:2]]
