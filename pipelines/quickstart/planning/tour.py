"""Where a page stops leading its reader by the hand, and turns to listing what else the tool can do."""

from collections.abc import Collection, Sequence
from itertools import accumulate, groupby, pairwise

from pipelines.pages.document import Block, Heading
from pipelines.quickstart.planning import console, naming, sections, snippets
from pipelines.quickstart.planning.installs import install_in
from pipelines.quickstart.planning.kinds import Glance
from pipelines.quickstart.planning.knowledge import matches, says, sentences
from pipelines.quickstart.planning.snippets import LANGUAGES

SHORTEST_CATALOGUE = 3
"""Fewer loose sections than this are the end of the walk-through."""

Section = list[Glance]


def beyond(blocks: Sequence[Glance], known: Collection[str], readme: bool) -> list[Heading]:
    """The sections after the point up to which leading sections most outnumber loose ones.

    Only a tail is cut, so no step that is kept can lean on one that is not.
    """
    parts = [list(group) for headings, group in groupby(blocks, key=lambda each: each.block.headings) if headings]
    using = [at for at, part in enumerate(parts) if any(map(uses, part))]
    # A README may open with a teaser.
    announced = [at for at in using if readme and any(map(_announces_use, parts[at][0].block.headings))]
    first = next(iter(announced or using), len(parts))
    later = [part for part in parts[first + 1 :] if not _is_needed(part)]
    scores = [_leads(part, known) for part in later]
    totals = [0, *accumulate(scores)]
    end = max(range(len(totals)), key=lambda at: (totals[at], at))
    return [part[0].block.headings[-1] for part in later[end:]] if scores[end:].count(-1) >= SHORTEST_CATALOGUE else []


def tried(blocks: Sequence[Glance]) -> set[Block]:
    """The blocks that a command follows, in their own section or the next."""
    found: set[Block] = set()
    sections_since: set[tuple[Heading, ...]] = set()
    for each in reversed(blocks):
        if each.kind == "shell" and each.block.origin != "inline":
            sections_since = {each.block.headings}
        elif sections_since:
            sections_since.add(each.block.headings)
            if len(sections_since) <= 2:
                found.add(each.block)
    return found


def next_commands(blocks: Sequence[Glance]) -> dict[Block, list[str]]:
    """For a block of code, the commands in the very next block of its section."""
    return {
        code.block: [typed.text for typed in following.commands]
        for code, following in pairwise(blocks)
        if code.kind in LANGUAGES and following.kind == "shell" and following.block.headings == code.block.headings
    }


def orders(block: Block) -> bool:
    """The prose tells the reader to do this, and does not merely say that it can be done."""
    return any(
        says("order", sentence) and not says("condition", sentence)
        for paragraph in block.before[-2:]
        for sentence in sentences(paragraph)[-3:]
    )


def uses(each: Glance) -> bool:
    """It does more than install and prepare."""
    if each.kind == "shell":
        return any(not install_in(typed.text) and not matches("preparations", typed.text) for typed in each.commands)
    if each.kind in LANGUAGES:
        snippet = snippets.read(each.block.text, each.kind)
        return not (snippet.inert or snippet.only_defines or snippet.elided)
    return each.kind.endswith("_session")


def _is_needed(part: Section) -> bool:
    """A README may keep its installation, or the worker that its example needs, for last."""
    head = part[0].block
    needed = sections.is_install_section(head) or says("needed_heading", head.headings[-1].title)
    return needed and any(each.kind == "shell" for each in part)


def _announces_use(heading: Heading) -> bool:
    return any(says(cue, sections.bare_title(heading)) for cue in ("start_heading", "usage_heading"))


def _leads(part: Section, known: Collection[str]) -> int:
    """1 for a section that leads the reader on, -1 for a loose one, and 0 where it could be either."""
    headings = part[0].block.headings
    if any(says(cue, headings[-1].title) for cue in ("start_heading", "step_heading")):
        return 1
    if any(each.block.origin == "cell" or orders(each.block) for each in part):
        return 1
    scripts = [each for each in part if each.kind in LANGUAGES]
    code = [snippets.read(each.block.text, each.kind) for each in scripts]
    if any(snippet.elided for snippet in code) or any(snippets.ELISION.search(each.block.text) for each in scripts):
        return -1
    commands = [typed for each in part for typed in each.commands]
    if _shows_a_run(part, commands):
        return 1
    own = any(console.program(typed.text) in known for typed in commands)
    if any(says("usage_heading", sections.bare_title(heading)) for heading in headings):
        return 1 if own or any(map(uses, scripts)) else -1
    whole = code and all(snippet.imports and not snippet.free and not snippet.only_defines for snippet in code)
    return 0 if own or whole else -1


def _shows_a_run(part: Section, commands: list[console.Typed]) -> bool:
    """It has a transcript, or a command for a file that it gives."""
    given = {name.path for each in part if each.kind != "shell" and (name := naming.name_of(each.block, ""))}
    return any(each.kind == "output" or each.kind.endswith("_session") for each in part) or any(
        typed.output or given.intersection(naming.scripts_run_by(typed.text)) for typed in commands
    )
