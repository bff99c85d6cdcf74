"""What a file holds after a step has written to it."""

import re
from dataclasses import dataclass

from models.runbook import Step
from pipelines.quickstart.planning import merge_python, merge_settings
from pipelines.quickstart.planning.snippets import ELISION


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
    body = re.sub(r"(?m)^(diff |index |--- |\+\+\+ |\\ No newline).*\n?", "", diff)
    for hunk in filter(str.strip, re.split(r"(?m)^(?:@@.*|\s*\.\.\.)\n?", body)):
        rows = hunk.strip("\n").split("\n")
        # Many pages put a space after the sign, or no space before a line of context.
        spaced = all(row[1:2] in ("", " ") for row in rows) and any(re.match(r"[-+ ] \S", row) for row in rows)
        marked = [(row[:1], row[1 + spaced :]) if row[:1] in "+- " else (" ", row) for row in rows]
        old = [text.strip() for sign, text in marked if sign != "+"]
        held = [line.strip() for line in lines]
        at = next((at for at in range(len(held) + 1) if held[at : at + len(old)] == old), None) if old else len(lines)
        if at is None:
            raise DoesNotFit(f"{path} does not hold the lines that this diff changes.")
        kept = iter(lines[at : at + len(old)])
        new = [
            text if sign == "+" else line
            for sign, text in marked
            if (line := "" if sign == "+" else next(kept)) is not None and sign != "-"
        ]
        lines[at : at + len(old)] = new
    return "\n".join(lines) + "\n"
