"""Where a page stops leading its reader by the hand, and turns to listing what else the tool can do."""

from collections.abc import Collection, Sequence
from itertools import accumulate, groupby, pairwise

from pipelines.pages.document import Block, Heading
from pipelines.quickstart.planning import console, naming, sections, snippets
from pipelines.quickstart.planning.installs import install_in
from pipelines.quickstart.planning.kinds import Kind, kind_of
from pipelines.quickstart.planning.knowledge import matches, says, sentences

CODE = ("python", "javascript")
SHORTEST_CATALOGUE = 3
"""Fewer loose sections than this are the end of the walk-through."""

Section = list[tuple[Block, Kind]]


def beyond(blocks: Sequence[Block], known: Collection[str], readme: bool) -> list[Heading]:
    """The sections after the point up to which leading sections most outnumber loose ones.

    Only a tail is cut, so no step that is kept can lean on one that is not.
    """
    parts = [
        [(block, kind_of(block, known)) for block in group]
        for headings, group in groupby(blocks, key=lambda block: block.headings)
        if headings
    ]
    using = [at for at, part in enumerate(parts) if any(_uses(*each, known) for each in part)]
    # A README may open with a teaser.
    announced = [at for at in using if readme and any(map(_announces_use, parts[at][0][0].headings))]
    first = next(iter(announced or using), len(parts))
    later = [part for part in parts[first + 1 :] if not _is_needed(part)]
    scores = [_leads(part, known) for part in later]
    totals = [0, *accumulate(scores)]
    end = max(range(len(totals)), key=lambda at: (totals[at], at))
    return [part[0][0].headings[-1] for part in later[end:]] if scores[end:].count(-1) >= SHORTEST_CATALOGUE else []


def tried(blocks: Sequence[Block], known: Collection[str]) -> set[Block]:
    """The blocks that a command follows, in their own section or the next."""
    found: set[Block] = set()
    sections_since: set[tuple[Heading, ...]] = set()
    for block in reversed(blocks):
        if kind_of(block, known) == "shell" and block.origin != "inline":
            sections_since = {block.headings}
        elif sections_since:
            sections_since.add(block.headings)
            if len(sections_since) <= 2:
                found.add(block)
    return found


def next_commands(blocks: Sequence[Block], known: Collection[str]) -> dict[Block, list[str]]:
    """For a block, the commands in the very next block of its section."""
    return {
        block: [typed.text for typed in console.split(following.text, known)]
        for block, following in pairwise(blocks)
        if following.headings == block.headings
        and kind_of(block, known) in CODE
        and kind_of(following, known) == "shell"
    }


def orders(block: Block) -> bool:
    """The prose tells the reader to do this, and does not merely say that it can be done."""
    return any(
        says("order", sentence) and not says("condition", sentence)
        for paragraph in block.before[-2:]
        for sentence in sentences(paragraph)[-3:]
    )


def _uses(block: Block, kind: Kind, known: Collection[str]) -> bool:
    if kind == "shell":
        commands = (typed.text for typed in console.split(block.text, known))
        return any(not install_in(text) and not matches("preparations", text) for text in commands)
    if kind in CODE:
        snippet = snippets.read(block.text, kind)
        return not (snippet.inert or snippet.only_defines or snippet.elided)
    return kind.endswith("_session")


def _is_needed(part: Section) -> bool:
    """A README may keep its installation, or the worker that its example needs, for last."""
    head = part[0][0]
    needed = sections.is_install_section(head) or says("needed_heading", head.headings[-1].title)
    return needed and any(kind == "shell" for _, kind in part)


def _announces_use(heading: Heading) -> bool:
    return any(says(cue, sections.bare_title(heading)) for cue in ("start_heading", "usage_heading"))


def _leads(part: Section, known: Collection[str]) -> int:
    """1 for a section that leads the reader on, -1 for a loose one, and 0 where it could be either."""
    headings = part[0][0].headings
    if any(says(cue, headings[-1].title) for cue in ("start_heading", "step_heading")):
        return 1
    if any(block.origin == "cell" or orders(block) for block, _ in part):
        return 1
    scripts = [(block.text, kind) for block, kind in part if kind in CODE]
    code = [snippets.read(*script) for script in scripts]
    if any(snippet.elided for snippet in code) or any(snippets.ELISION.search(text) for text, _ in scripts):
        return -1
    commands = [typed for block, kind in part if kind == "shell" for typed in console.split(block.text, known)]
    if _shows_a_run(part, commands):
        return 1
    own = any(console.program(typed.text) in known for typed in commands)
    if any(says("usage_heading", sections.bare_title(heading)) for heading in headings):
        return 1 if own or any(_uses(block, kind, known) for block, kind in part if kind in CODE) else -1
    whole = code and all(snippet.imports and not snippet.free and not snippet.only_defines for snippet in code)
    return 0 if own or whole else -1


def _shows_a_run(part: Section, commands: list[console.Typed]) -> bool:
    """It has a transcript, or a command for a file that it gives."""
    given = {name.path for block, kind in part if kind != "shell" and (name := naming.name_of(block, ""))}
    return any(kind == "output" or kind.endswith("_session") for _, kind in part) or any(
        typed.output or given.intersection(naming.scripts_run_by(typed.text)) for typed in commands
    )
