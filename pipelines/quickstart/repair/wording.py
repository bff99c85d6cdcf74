"""Edits that rules make in the same way."""

import re
from collections.abc import Iterable

from models.run import Edit
from models.runbook import Step
from pipelines.pages.shell_syntax import commands
from pipelines.quickstart.scene import Scene


def rewritten(step: Step, text: str) -> tuple[Edit, ...]:
    return (Edit(n=step.n, old=step.text, new=text),) if text != step.text else ()


def everywhere(steps: Iterable[Step], pattern: str, new: str, count: int = 0) -> tuple[Edit, ...]:
    """`new` is a template for `re.sub`."""
    changed = ((step, re.sub(pattern, new, step.text, count=count, flags=re.MULTILINE)) for step in steps)
    return tuple(edit for step, text in changed for edit in rewritten(step, text))


def commands_from_here(scene: Scene) -> list[Step]:
    """The broken step and the commands after it, which may have the same fault."""
    return [step for step in scene.steps if step.n >= scene.step.n and step.language == "shell"]


def calling(scene: Scene, program: str) -> list[Step]:
    return [step for step in commands_from_here(scene) if any(words[0] == program for words in commands(step.text))]


def program_replaced(scene: Scene, program: str, new: str) -> tuple[Edit, ...]:
    at_start = r"((?:^|[;&|(]|\bsudo\b|\b\w+=\S*\s)\s*)"
    return everywhere(calling(scene, program), rf"{at_start}{re.escape(program)}(?=\s|$)", rf"\g<1>{literal(new)}")


def literal(text: str) -> str:
    return text.replace("\\", r"\\")
