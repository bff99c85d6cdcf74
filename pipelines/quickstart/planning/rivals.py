"""Several commands that install the same thing, of which a reader types one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from pipelines.pages.document import Block
from pipelines.quickstart.planning import console, sections
from pipelines.quickstart.planning.console import Typed
from pipelines.quickstart.planning.installs import Install, install_in
from pipelines.quickstart.planning.knowledge import last_sentence, matches, says

OTHER_WAY = re.compile(
    r"(git clone|docker (pull|run|build)|podman (pull|run))\b|.*setup\.py (install|develop)|(curl|wget) .*\| *(sudo )?(ba|z)?sh"
)


@dataclass
class _Way:
    block: Block
    typed: Typed
    install: Install


def find(blocks: Sequence[Block]) -> dict[tuple[Block, int], str]:
    """The commands to leave out, by block and line."""
    typed = {block: console.split(block.text) for block in blocks}
    ways = [
        _Way(block, each, install) for block in blocks for each in typed[block] if (install := install_in(each.text))
    ]
    released = [way for way in ways if way.install.packages and not way.install.from_source]
    reasons: dict[tuple[Block, int], str] = {}
    chosen: dict[str, _Way] = {}
    for way in sorted(released, key=lambda way: way.install.rank):
        best = next((chosen[name] for name in way.install.packages if name in chosen), None)
        if best and _competes(way, best, chosen):
            for each in _companions(way, best, typed[way.block]):
                reasons[way.block, each.first] = f"another way to install it; `{best.typed.text}` is followed"
        else:
            chosen = dict.fromkeys(way.install.packages, way) | chosen
    if own := [way for way in chosen.values() if way.install.registry != "system"]:
        for block in blocks:
            if _installs_otherwise(block, typed[block], own):
                keep = {way.typed.first for way in own if way.block is block}
                others = (each for each in typed[block] if each.first not in keep)
                reasons |= {
                    (block, each.first): "another way to install it; the released package is followed"
                    for each in others
                }
    return reasons


def _competes(way: _Way, best: _Way, chosen: dict[str, _Way]) -> bool:
    if way.install.tool != best.install.tool:
        return way.install.registry != "system" or way.install.packages[0] in chosen
    if not set(way.install.packages) <= set(chosen):
        return False
    same_place = way.block.headings == best.block.headings or sections.is_install_section(way.block)
    return same_place and not way.install.extras and way.typed.text != best.typed.text


def _companions(way: _Way, best: _Way, commands: list[Typed]) -> list[Typed]:
    """The command, and those beside it that only serve it, such as `conda activate`."""
    if way.install.tool == best.install.tool:
        return [way.typed]
    tool = console.program(way.typed.text)
    setup = way.block is not best.block and sections.is_install_section(way.block)
    return [each for each in commands if setup or (console.program(each.text) == tool and " run " not in each.text)]


def _installs_otherwise(block: Block, commands: list[Typed], own: list[_Way]) -> bool:
    if any(way.block is block for way in own):
        return False
    names = {name.rpartition("/")[2] for way in own for name in way.install.packages} - {"pip", "uv"}
    for each in commands:
        install, text = install_in(each.text), each.text.lower().replace("_", "-")
        about_it = any(name in text for name in names)
        if (install and install.from_source) or OTHER_WAY.match(each.text):
            worded = says("from_source", block.lead) or says("alternative", last_sentence(block.lead))
            if names and (
                worded or (sections.is_install_section(block) and (about_it or matches("project_files", text)))
            ):
                return not (each.text.startswith("docker run") and not about_it)
    return False
