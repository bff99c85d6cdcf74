"""Which prerequisite brings a missing command, compiler, header or shared library."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from models.sandbox import Prerequisite


@dataclass(frozen=True)
class Tool:
    apt: tuple[str, ...] = ()
    conda: tuple[str, ...] = ()
    commands: tuple[str, ...] = ()
    errors: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()
    then: str = ""


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / "data/tools.toml").read_text())


@cache
def known() -> dict[str, Tool]:
    simple = {name: Tool(apt=(package,)) for name, package in _table()["commands"].items()}
    return simple | {name: Tool(**{"apt": (name,)} | fields) for name, fields in _table()["tools"].items()}


def for_command(name: str) -> Prerequisite | None:
    for tool_name, tool in known().items():
        if name == tool_name or name in tool.commands:
            return Prerequisite(kind="tool", name=tool_name, reason=f"the page runs `{name}`")
    return None


def for_error(output: str) -> Prerequisite | None:
    for package, pattern in _table()["libraries"].items():
        if found := re.search(pattern, output):
            return Prerequisite(kind="apt", name=package, reason=found[0])
    for name, tool in known().items():
        if tool.errors and (found := re.search("|".join(tool.errors), output)):
            return Prerequisite(kind="tool", name=name, reason=found[0])
    return None
