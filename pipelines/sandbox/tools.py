"""Which prerequisite brings a missing command, compiler, header or shared library."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from models.sandbox import Prerequisite
from pipelines.tables import tables_in

_table = tables_in(Path(__file__).with_name("data"))


@dataclass(frozen=True)
class Tool:
    apt: tuple[str, ...] = ()
    conda: tuple[str, ...] = ()
    commands: tuple[str, ...] = ()
    errors: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()
    then: str = ""


@cache
def known() -> dict[str, Tool]:
    simple = {name: Tool(apt=(package,)) for name, package in _table("tools")["commands"].items()}
    return simple | {name: Tool(**{"apt": (name,)} | fields) for name, fields in _table("tools")["tools"].items()}


def for_command(name: str) -> Prerequisite | None:
    for tool_name, tool in known().items():
        if name == tool_name or name in tool.commands:
            return Prerequisite(kind="tool", name=tool_name, reason=f"the page runs `{name}`")
    return None


def for_error(output: str) -> Prerequisite | None:
    for package, pattern in _table("tools")["libraries"].items():
        if found := re.search(pattern, output):
            return Prerequisite(kind="apt", name=package, reason=found[0])
    for name, tool in known().items():
        if tool.errors and (found := re.search("|".join(tool.errors), output)):
            return Prerequisite(kind="tool", name=name, reason=found[0])
    return None
