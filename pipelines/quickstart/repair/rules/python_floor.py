"""The page needs a newer Python than the image has. That is a docs bug only where the page names an older one."""

import re
from collections.abc import Iterator

from packaging.version import Version

from models.run import Edit, Repair
from models.sandbox import Prerequisite
from pipelines.quickstart.scene import Scene

ASKED = re.compile(
    r"""(?:Requires-Python:?|different Python: \S+ not in|(?:depends on|requires) Python)"""
    r""" ?['"]?(?:<[\d.]+,)?[>~]= ?(3\.\d+)""",
    re.IGNORECASE,
)
NAMED = re.compile(r"\bpython(3\.\d+)(?:: command not found|: not found)")
VERSION = re.compile(r"3\.\d+")


def propose(scene: Scene) -> Iterator[Repair]:
    current = VERSION.search(scene.ask("python3 --version").output)
    listed = scene.requirement("python")
    stated = VERSION.match(listed.version or "") if listed else None
    if not current or (stated and stated[0] == current[0] and not ASKED.search(scene.output)):
        return
    if named := NAMED.search(scene.output):
        yield _have(named[1], "A command names it.")
    elif stated and Version(stated[0]) > Version(current[0]):
        yield _have(stated[0], "The page asks for it.")
    elif floor := _floor(scene.output, current[0]):
        repair = _have(floor, "A package that the page installs needs it.")
        if listed and stated:
            edit = Edit(n=scene.step.n, old=listed.version or "", new=floor, prose=(listed.file, listed.line))
            summary = f"Say that Python {floor} is needed, not {stated[0]}."
            repair = repair.model_copy(update={"edits": (edit,), "summary": summary})
        yield repair


def _floor(output: str, current: str) -> str | None:
    newer = [version for version in ASKED.findall(output) if Version(version) > Version(current)]
    return min(newer, key=Version, default=None)


def _have(version: str, reason: str) -> Repair:
    python = Prerequisite(kind="python", name="python", version=version, reason=reason)
    return Repair(summary=f"Have Python {version}.", prerequisites=(python,))
