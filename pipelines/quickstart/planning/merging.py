"""What a file holds after a step has written to it."""

import re
from dataclasses import dataclass

from models.runbook import Step
from pipelines.quickstart.planning import merge_python, merge_settings
from pipelines.quickstart.planning.snippets import ELISION

DIFF_HEADER = re.compile(r"(?m)^(diff -|index [\da-f]+\.\.|--- |\+\+\+ |\\ No newline).*\n?")
HUNK_BREAK = re.compile(r"(?m)^(?:@@.*|\s*\.\.\.[ \t]*$)\n?")


class DoesNotFit(Exception):
    """The block cannot be worked into the file as it is."""


@dataclass(frozen=True)
class Written:
    text: str
    guessed: bool = False
    """The page does not say where the fragment goes, so a later break may be FirstRun's doing."""


def apply(step: Step, current: str | None) -> Written:
    text, path = step.text + "\n", step.path or ""
    if step.write == "patch":
        return Written(_patch(step.text, current or "", path))
    if path.endswith(".json"):
        text = re.sub(r"\A\s*//.*\n", "", text)
    if step.write == "replace":
        return Written(text)
    held = current.rstrip("\n") + "\n" if current and current.strip() else ""
    if step.write == "append":
        return Written(held + text)
    if not held and not ELISION.search(text) and not (path.endswith(".json") and text.lstrip().startswith('"')):
        return Written(text)
    if path.endswith(".py"):
        merged, guessed = merge_python.merge(held, text)
    else:
        merged, guessed = merge_settings.merge(path, held, text)
    if merged is None:
        raise DoesNotFit(f"FirstRun cannot tell where in {path} this fragment goes.")
    return Written(merged, guessed)


def _patch(diff: str, current: str, path: str) -> str:
    """Hunks are placed by their context, since the line numbers in a page's diff are seldom kept true."""
    lines = current.splitlines()
    for hunk in filter(str.strip, HUNK_BREAK.split(DIFF_HEADER.sub("", diff))):
        rows = _rows(hunk)
        old = [text.strip() for sign, text in rows if sign != "+"]
        held = [line.strip() for line in lines]
        at = next((at for at in range(len(held)) if held[at : at + len(old)] == old), None) if old else len(lines)
        if at is None:
            raise DoesNotFit(f"{path} does not hold the lines that this diff changes.")
        for sign, text in rows:
            if sign == "-":
                del lines[at]
                continue
            if sign == "+":
                lines.insert(at, text)
            at += 1
    return "\n".join(lines) + "\n"


def _rows(hunk: str) -> list[tuple[str, str]]:
    """Each line's sign and text. Many pages put a space after the sign, or no space before a line of context."""
    rows = hunk.strip("\n").split("\n")
    spaced = all(row[1:2] in ("", " ") for row in rows) and any(re.match(r"[-+ ] \S", row) for row in rows)
    return [(row[0], row[1 + spaced :]) if row.startswith(("+", "-", " ")) else (" ", row) for row in rows]
