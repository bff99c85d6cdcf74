"""How each kind of prerequisite is installed."""

import re
import shlex
from collections.abc import Iterable, Iterator

from models.errors import BadInput
from models.sandbox import Prerequisite
from pipelines.sandbox import tools
from pipelines.sandbox.images import base, conda, layers
from pipelines.sandbox.yard import Yard

# These never change once a reader has them, so they go into cached layers, in this order.
LAYERED = ("python", "tool", "apt")


def image_with(yard: Yard, image: str, wanted: Iterable[Prerequisite], *, as_user: bool = False) -> str:
    ordered = sorted((item for item in wanted if item.kind in LAYERED), key=lambda p: (LAYERED.index(p.kind), p.name))
    for recipe in dict.fromkeys(recipe for item in ordered for recipe in recipes(yard, item)):
        image = layers.add(yard, image, recipe)
    if as_user:
        image = layers.add(yard, image, layers.apt(["sudo"], (base.FILES / "reader.sh").read_text()))
    return image


def recipes(yard: Yard, wanted: Prerequisite) -> Iterator[layers.Recipe]:
    if wanted.kind == "python":
        version = python_version(wanted.version or wanted.name)
        yield conda.recipe(yard, "python", [f"python={version}", "pip"], "bin/python --version")
    elif wanted.kind == "apt" or wanted.name not in tools.known():
        yield layers.apt([wanted.name])
    else:
        tool = tools.known()[wanted.name]
        for name in tool.needs:
            yield from recipes(yard, Prerequisite(kind="tool", name=name))
        if tool.conda:
            yield conda.recipe(yard, wanted.name, tool.conda, tool.then)
        else:
            yield layers.apt(tool.apt, tool.then) if tool.apt else layers.Recipe(wanted.name, tool.then)


def python_version(text: str) -> str:
    if not re.fullmatch(r"[23]\.\d+(\.\d+)?", text):
        raise BadInput(f"{text!r} is not a Python version; write it like 3.13.")
    return text


def library_command(wanted: Prerequisite) -> str:
    """A library is installed anew in each container, as the index has it today."""
    version = wanted.version or ""
    if wanted.kind == "npm":
        return f"npm install -- {shlex.quote(wanted.name + (version and f'@{version}'))}"
    spec = wanted.name + (f"=={version}" if version[:1].isdigit() else version)
    return f"PIP_BREAK_SYSTEM_PACKAGES=1 python3 -m pip install -- {shlex.quote(spec)}"
