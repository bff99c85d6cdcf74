"""A name that the page imports now lives in another module, or is spelt another way."""

import re
from collections.abc import Iterator
from functools import partial

from models.run import Repair
from pipelines.quickstart.repair.wording import everywhere, rewritten
from pipelines.quickstart.scene import Scene
from pipelines.quickstart.tables import table

CANNOT_IMPORT = re.compile(r"cannot import name '(\w+)' from '([\w.]+)'")
IMPORT = r"(?P<margin>^[ \t]*)?\bfrom {module} import (?P<names>\([^)]*\)|[\w, ]*\w)"


def propose(scene: Scene) -> Iterator[Repair]:
    if not (lost := _lost(scene)):
        return
    module, name = lost
    statement = re.compile(IMPORT.format(module=re.escape(module)), re.MULTILINE)
    steps = [step for step in scene.steps if any(name in _names(each) for each in statement.finditer(step.text))]
    if not steps:
        return
    known = table("changes")["moved"].get(f"{module}.{name}")
    for place in [known] if known else scene.probe("new_home", module, name)[:2]:
        home, _, new_name = place.rpartition(".")
        moved = [
            step.model_copy(update={"text": statement.sub(partial(_move, name, home), step.text)}) for step in steps
        ]
        texts = {step.n: step for step in (*scene.steps, *moved)}
        renamed = {edit.n: edit.new for edit in everywhere(texts.values(), rf"(?<![\w.'\"/-]){name}\b(?!=)", new_name)}
        edits = [edit for step in scene.steps for edit in rewritten(step, renamed.get(step.n, texts[step.n].text))]
        yield Repair(summary=f"Import {new_name} from {home}, in place of {module}.{name}.", edits=tuple(edits))


def _lost(scene: Scene) -> tuple[str, str] | None:
    """The module, and the name that cannot be imported from it."""
    if found := CANNOT_IMPORT.findall(scene.output):
        name, module = found[-1]
        return module, name
    if not (missing := scene.missing_module):
        return None
    code = "\n".join(step.text for step in scene.so_far)
    first = re.search(rf"from ({re.escape(missing)}[\w.]*) import \(?\s*(\w+)", code)
    if first and ("." in missing or f"{first[1]}.{first[2]}" in table("changes")["moved"]):
        return first[1], first[2]
    return None


def _names(statement: re.Match[str]) -> dict[str, str]:
    """Each imported name, with its `as` part."""
    parts = (part.strip() for part in statement["names"].strip("()").split(","))
    return {part.split()[0]: part for part in parts if part}


def _move(name: str, home: str, statement: re.Match[str]) -> str:
    names, margin = _names(statement), statement["margin"]
    opening = statement[0][: statement.start("names") - statement.start()]
    if name not in names or f"from {home} " in opening:
        return statement[0]
    new = f"from {home} import {names.pop(name)}"
    if not names:
        return (margin or "") + new
    return opening + ", ".join(names.values()) + ("; " if margin is None else f"\n{margin}") + new
