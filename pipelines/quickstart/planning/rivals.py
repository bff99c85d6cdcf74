"""Several commands that install the same thing, of which a reader types one."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pipelines.pages.document import Block
from pipelines.quickstart.planning import console, sections, snippets
from pipelines.quickstart.planning.console import Typed
from pipelines.quickstart.planning.installs import Install, install_in
from pipelines.quickstart.planning.kinds import Glance
from pipelines.quickstart.planning.knowledge import last_sentence, matches, says, words

SECOND_CHOICE = re.compile(r"^sudo | --(pre|no-binary)\b|@(next|beta|canary)\b")
MANAGER = re.compile(r"(npm|npx|yarn|pnpm|pnpx|bunx?)( (run|exec|dlx|x))?(?: |$)")
OTHER_WAY = re.compile(
    r"(git clone|docker (pull|run|build)|podman (pull|run))\b|.*setup\.py (install|develop)"
    r"|(curl|wget) .*(\| *(sudo )?(ba|z)?sh|/releases/|\.deb\b)"
)


class Choice(NamedTuple):
    """The command that is followed."""

    text: str
    block: Block


Rivals = dict[tuple[Block, int], Choice]
"""The commands to leave out, by block and line, each with the one that is followed in its place."""


@dataclass
class _Way:
    block: Block
    typed: Typed
    install: Install

    @property
    def followed(self) -> Choice:
        return Choice(self.typed.text, self.block)


def find(followed: Sequence[Glance]) -> Rivals:
    scripts = (snippets.read(each.block.text, "javascript") for each in followed if each.kind == "javascript")
    imported = {name for script in scripts for name in script.imports}
    typed = {each.block: each.commands for each in followed if each.kind == "shell"}
    ways = [
        _Way(block, each, install) for block in typed for each in typed[block] if (install := install_in(each.text))
    ]
    released = [way for way in ways if way.install.packages and not way.install.from_source]
    found: Rivals = {}
    chosen: dict[str, _Way] = {}
    for way in sorted(released, key=lambda way: (way.install.rank, bool(SECOND_CHOICE.search(way.typed.text)))):
        best = _same_package(way, chosen)
        if best and _is_global(best) and not _is_global(way) and imported.intersection(way.install.packages):
            # Node cannot import what is installed globally.
            chosen |= dict.fromkeys(way.install.packages, way)
        elif best and _competes(way, best, chosen):
            found |= {(way.block, each.first): best.followed for each in _companions(way, best, typed[way.block])}
        else:
            chosen |= {name: way for name in way.install.packages if name not in chosen}
    own = {name.rpartition("/")[2]: way for name, way in chosen.items() if name not in words("build_tools")}
    for block in typed:
        if best := _released_instead(block, typed[block], own):
            found |= {(block, each.first): best.followed for each in typed[block]}
    return _same_in_other_managers(typed) | found


def _same_in_other_managers(typed: Mapping[Block, Sequence[Typed]]) -> Rivals:
    """`yarn create acme` beside `npm init acme`, or `pnpm dev` beside `npm run dev`."""
    spelled = [
        (block, each, match[1], (block.headings, _meaning(each.text[match.end() :])))
        for block, commands in typed.items()
        for each in commands
        if (match := MANAGER.match(each.text))
    ]
    npm = {meaning: Choice(each.text, block) for block, each, tool, meaning in spelled if tool in ("npm", "npx")}
    return {
        (block, each.first): npm[meaning]
        for block, each, tool, meaning in spelled
        if meaning in npm and tool not in ("npm", "npx")
    }


def _meaning(arguments: str) -> str:
    said = re.sub(r"@latest|(?<!\S)--(?!\S)|#.*", "", arguments).replace("create-", "create ")
    return " ".join({"init": "create", "i": "install"}.get(word, word) for word in said.split()) or "install"


def _is_global(way: _Way) -> bool:
    return bool({"-g", "--global", "global"}.intersection(way.typed.text.split()))


def _same_package(way: _Way, chosen: dict[str, _Way]) -> _Way | None:
    if best := next((chosen[name] for name in way.install.packages if name in chosen), None):
        return best
    # Other registries give a package names of their own, such as `python-acme` or `acme-core`.
    parts = {part for name in way.install.packages for part in name.split("-")}
    renamed = way.install.registry in ("conda", "other")
    return next((chosen[name] for name in sorted(parts) if name in chosen), None) if renamed else None


def _competes(way: _Way, best: _Way, chosen: dict[str, _Way]) -> bool:
    if way.install.tool != best.install.tool:
        first = way.install.packages[0]
        # A server from Debian and its client library often share a name.
        return way.install.registry != "system" or (first in chosen and first not in words("services"))
    if not all(name in chosen for name in way.install.packages):
        return False
    same_place = way.block.headings == best.block.headings or (
        sections.is_install_section(way.block) and way.install.registry == "pypi"
    )
    return same_place and not way.install.extras and way.typed.text != best.typed.text


def _companions(way: _Way, best: _Way, commands: Sequence[Typed]) -> list[Typed]:
    """The command, and those beside it that only serve it, such as `conda activate`."""
    if way.install.tool == best.install.tool:
        return [way.typed]
    tool = console.program(way.typed.text)
    setup = way.block is not best.block and sections.is_install_section(way.block)
    return [each for each in commands if setup or (console.program(each.text) == tool and " run " not in each.text)]


def _released_instead(block: Block, commands: Sequence[Typed], own: dict[str, _Way]) -> _Way | None:
    """For a block that installs from source, a script or an image, the install of the released package."""
    others = [
        each.text
        for each in commands
        if OTHER_WAY.match(each.text) or ((install := install_in(each.text)) and install.from_source)
    ]
    if not (others or "git " in block.text) or any(way.block is block for way in own.values()):
        return None
    library = next((way for way in own.values() if way.install.registry != "system"), None)
    if library and block.headings and says("from_source", block.headings[-1].title):
        return library
    if not others:
        return None
    text = "\n".join(others).lower().replace("_", "-")
    named = next((way for name, way in own.items() if name in text), None)
    installing = sections.is_install_section(block)
    if text.startswith("docker run"):
        return named if installing and named and named.install.packages[0] not in words("services") else None
    if says("from_source", block.lead) or says("alternative", last_sentence(block.lead)):
        return named or library
    return (named or (library if matches("project_files", text) else None)) if installing else None
