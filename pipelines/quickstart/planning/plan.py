"""A route to its runbook. The same route always gives the same plan."""

import re

from models.config import PlanOptions
from models.errors import BadInput
from models.route import Page, Route
from models.runbook import Requirement, Runbook
from pipelines.pages.document import Block, Document, Heading, Item, Prose
from pipelines.pages.read import documents
from pipelines.quickstart.planning import (
    alternatives,
    assumed,
    blocks,
    console,
    file_steps,
    inline,
    naming,
    requirements,
    rivals,
    sections,
    servers,
    tour,
    unnamed,
)
from pipelines.quickstart.planning.draft import Draft
from pipelines.quickstart.planning.installs import install_in
from pipelines.quickstart.planning.kinds import kind_of
from pipelines.quickstart.planning.knowledge import says

ROLES = re.compile(r"skip|run|server|fails|output|shell|python|javascript|file \S+")


def plan(route: Route, options: PlanOptions = PlanOptions()) -> Runbook:  # noqa: B008 (a frozen record)
    draft, read = Draft(options), documents(route)
    left_out: list[str] = []
    required: dict[str, Requirement] = {}
    if route.package:
        draft.known.add(route.package.partition(":")[2].rpartition("/")[2])
    for page, document in zip(route.pages, read, strict=True):
        draft.readme = sections.is_readme(page)
        draft.known |= _programs(document)
        draft.spoken = naming.files_in(" ".join(re.findall(r"`([^` ]+\.\w+)`", _prose(document))))
        followed, dropped = _path(draft, page, document)
        left_out += dropped
        ahead = [item for item in followed if isinstance(item, Block)]
        draft.rivals = rivals.find(ahead, draft.known)
        draft.tried, draft.next_commands = tour.tried(ahead, draft.known), tour.next_commands(ahead, draft.known)
        for item in _install_first(draft, followed):
            if isinstance(item, Block):
                blocks.add(draft, item)
            elif isinstance(item, Prose):
                if not any(scope.kind == "note" for scope in item.scopes):
                    servers.follow(draft, item.text)
                for found in requirements.named_in(item):
                    if found.name not in required or (found.version and not required[found.name].version):
                        required[found.name] = found
    unnamed.run_unused_script(draft)
    file_steps.drop_unused(draft)
    order = {source.path: at for at, source in enumerate(route.sources)}
    return Runbook(
        steps=tuple(draft.steps),
        skipped=tuple(sorted(draft.skipped, key=lambda each: (order.get(each.file, 0), each.line))),
        requirements=tuple(required.values()),
        assumes=assumed.packages(draft, route, " ".join(each.title for each in read), " ".join(map(_prose, read))),
        left_out=tuple(dict.fromkeys(left_out)),
    )


def _prose(document: Document) -> str:
    return " ".join(item.text for item in document.items if isinstance(item, Prose))


def _programs(document: Document) -> set[str]:
    """What the page installs may be the name of a program."""
    lines = (
        line
        for item in document.items
        for line in re.findall(r"\b(?:pip[3x]?|npm|uv|apt|apt-get|brew|cargo) [^`\n]{3,200}", item.text)
    )
    found = {name.rpartition("/")[2] for line in lines if (install := install_in(line)) for name in install.packages}
    title = document.title.strip("` ").lower()
    return found | ({title} if re.fullmatch(r"[\w-]+", title) and not says("start_heading", title) else set())


def _path(draft: Draft, page: Page, document: Document) -> tuple[list[Item], list[str]]:
    """The items that a reader follows, and the headings left out. Every other block is skipped here."""
    items = inline.with_inline_commands(document.items, draft.known)
    pick = sections.chosen(page, document)
    headings = sections.left_out(page, document)
    inside = [item for item in items if isinstance(item, Block) and (not pick or pick in item.headings)]
    ways = alternatives.unchosen_headings(inside, headings)
    headings |= {heading: reason for heading, reason in ways.items() if not pick or heading.level > pick.level}
    scopes = alternatives.unchosen_scopes(items)
    kept = [block for block in inside if not headings.keys() & block.headings and not scopes.keys() & block.scopes]
    past = set() if pick else set(tour.beyond(kept, draft.known, draft.readme))
    followed: list[Item] = []
    dropped: list[Heading] = []
    for item in items:
        heading = next((each for each in item.headings if each in headings), None)
        reason = headings[heading] if heading else next((scopes[each] for each in item.scopes if each in scopes), None)
        if not reason and past.intersection(item.headings[-1:]):
            heading = item.headings[-1]
            reason = f"in the section {heading.title!r}, past the first run"
        if pick and pick not in item.headings:
            reason = f"outside the section {pick.title!r}"
        elif isinstance(item, Block) and item.role:
            reason = _by_role(item)
        if not reason:
            followed.append(item)
        elif isinstance(item, Block):
            draft.skip(item, reason)
            dropped += [heading] if heading else []
    return followed, [heading.title for heading in dropped]


def _by_role(block: Block) -> str | None:
    if not ROLES.fullmatch(block.role):
        roles = ROLES.pattern.replace(r"\S+", "PATH").replace("|", ", ")
        raise BadInput(f"{block.file}:{block.line} is given the unknown role {block.role!r}; use one of: {roles}.")
    return "the author's comment skips it" if block.role == "skip" else None


def _install_first(draft: Draft, items: list[Item]) -> list[Item]:
    """A README may show its example above its installation, and a reader still installs first."""
    first = next((item for item in items if isinstance(item, Block) and _installs(draft, item)), None)
    if not first or not first.headings:
        return items
    at = items.index(first)
    section = next((each for each in first.headings[1:] or first.headings if says("install_heading", each.title)), None)
    earlier = [item for item in items[:at] if isinstance(item, Block) and section not in item.headings]
    prepares = any(
        console.is_known(typed.text) and re.match(r"(mkdir|cd|git|source|\.|.*venv|.* init)\b", typed.text)
        for item in earlier
        for typed in console.split(item.text)
    )
    if not earlier or prepares or not (section or draft.readme):
        return items
    moved = [item for item in items if (section in item.headings if section else item is first)]
    if any(isinstance(item, Block) and kind_of(item) != "shell" for item in moved):
        moved = [item for item in moved if items.index(item) <= at]
    return moved + [item for item in items if item not in set(moved)]


def _installs(draft: Draft, block: Block) -> bool:
    if kind_of(block, draft.known) != "shell":
        return False
    return any(
        install_in(typed.text) and (block, typed.first) not in draft.rivals for typed in console.split(block.text)
    )
