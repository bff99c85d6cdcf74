"""The items of a page that a reader follows, in the order in which they follow them."""

import re
from collections.abc import Callable, Mapping
from functools import cache, partial

from models.errors import BadInput
from models.route import Page
from pipelines.pages.document import Block, Document, Heading, Item, Scope
from pipelines.quickstart.planning import alternatives, console, inline, rivals, sections, tour
from pipelines.quickstart.planning.draft import Draft
from pipelines.quickstart.planning.installs import canonical, install_in
from pipelines.quickstart.planning.kinds import Glance, glance_at
from pipelines.quickstart.planning.knowledge import says

ROLES = re.compile(r"skip|run|server|fails|output|shell|python|javascript|file \S+")
PREPARES = re.compile(r"(mkdir|cd|git|source|\.|.*venv|.* init)\b")
Look = Callable[[Block], Glance]


def through(draft: Draft, page: Page, document: Document) -> list[Item]:
    """Skips every block off the path, and tells the draft what lies ahead on it."""
    look = cache(partial(glance_at, known=draft.known))
    followed = _followed(draft, page, document, look)
    ahead = [look(item) for item in followed if isinstance(item, Block)]
    draft.rivals = rivals.find(ahead)
    draft.winners = {choice.block for choice in draft.rivals.values()}
    draft.tried, draft.next_commands = tour.tried(ahead), tour.next_commands(ahead)
    first = next((each.block for each in ahead if _installs(draft, each)), None)
    if first and first.headings:
        followed = _install_first(followed, first, draft.readme, look)
    return _product_before_use(followed, draft, look) if draft.readme and draft.product else followed


def _followed(draft: Draft, page: Page, document: Document, look: Look) -> list[Item]:
    items = inline.with_inline_commands(document.items, draft.known)
    pick = sections.chosen(page, document)
    blocks = [item for item in items if isinstance(item, Block)]
    headings = sections.left_out(document, blocks, pick, draft.readme)
    inside = [block for block in blocks if not pick or pick in block.headings]
    ways = alternatives.unchosen_headings(inside, headings)
    headings |= {heading: reason for heading, reason in ways.items() if not pick or heading.level > pick.level}
    scopes = alternatives.unchosen_scopes(items)
    kept = [look(block) for block in inside if not _why_not(block, headings, scopes)[0]]
    past = set() if pick else set(tour.beyond(kept, draft.known, draft.readme))
    followed: list[Item] = []
    for item in items:
        reason, heading = _why_not(item, headings, scopes)
        if not reason and item.headings and item.headings[-1] in past:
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
            draft.left_out += [heading.title] if heading else []
    return followed


def _why_not(
    item: Item, headings: Mapping[Heading, str], scopes: Mapping[Scope, str]
) -> tuple[str | None, Heading | None]:
    """Why the item is left out, and the heading if that is the cause."""
    if heading := next((each for each in item.headings if each in headings), None):
        return headings[heading], heading
    return next((scopes[each] for each in item.scopes if each in scopes), None), None


def _by_role(block: Block) -> str | None:
    if not ROLES.fullmatch(block.role):
        roles = ROLES.pattern.replace(r"\S+", "PATH").replace("|", ", ")
        raise BadInput(f"{block.file}:{block.line} is given the unknown role {block.role!r}; use one of: {roles}.")
    return "the author's comment skips it" if block.role == "skip" else None


def _installs(draft: Draft, each: Glance) -> bool:
    return any(install_in(typed.text) and (each.block, typed.first) not in draft.rivals for typed in each.commands)


def _install_first(items: list[Item], first: Block, readme: bool, look: Look) -> list[Item]:
    """A README may show its example above its installation, and a reader still installs first."""
    section = next((each for each in first.headings[1:] or first.headings if says("install_heading", each.title)), None)
    above = items[: items.index(first)]
    earlier = [item for item in above if isinstance(item, Block) and section not in item.headings]
    commands = (typed.text for block in earlier for typed in console.split(block.text))
    if not earlier or not (section or readme) or any(console.is_known(c) and PREPARES.match(c) for c in commands):
        return items
    # A block that goes on to use the product needs what stands above it.
    if not section and tour.uses(look(first)):
        return items
    moved = {item for item in items if section in item.headings} if section else {first}
    if any(isinstance(item, Block) and look(item).kind != "shell" for item in moved):
        moved &= {*above, first}
    return sorted(items, key=lambda item: item not in moved)


def _product_before_use(items: list[Item], draft: Draft, look: Look) -> list[Item]:
    """The first install may be of a companion, with the product's own further down."""
    blocks = [look(item) for item in items if isinstance(item, Block)]
    named = [each for each in blocks if draft.product in canonical(each.block.text)]
    use = next(filter(tour.uses, named), None)
    own = next((each for each in named if _installs(draft, each) and draft.product in _packages(each)), None)
    if not use or not own or tour.uses(own) or not (between := blocks[blocks.index(use) : blocks.index(own) + 1]):
        return items
    if any(PREPARES.match(typed.text) for each in between for typed in each.commands):
        return items
    rest = [item for item in items if item is not own.block]
    at = rest.index(use.block)
    return [*rest[:at], own.block, *rest[at:]]


def _packages(each: Glance) -> set[str]:
    installs = filter(None, (install_in(typed.text) for typed in each.commands))
    return {canonical(name) for install in installs for name in install.packages}
