"""Which sections of a page a newcomer follows, and in what order."""

import re
from collections import Counter
from collections.abc import Collection

from models.errors import NotFound
from models.route import Page
from pipelines.pages.document import Document, Heading, Item
from pipelines.quickstart.planning.knowledge import says

LONG_README_BLOCKS = 8
MOST_SECTIONS_BETWEEN = 3


def slug(title: str) -> str:
    return re.sub(r"[\W_]+", "", title.lower())


def bare_title(heading: Heading) -> str:
    """Without emoji, numbering and closing marks."""
    return re.sub(r"^(\W|\d|step \d|:\w+:)+|\W+$", "", re.sub(r":\w+:|`", "", heading.title), flags=re.IGNORECASE)


def is_readme(page: Page) -> bool:
    return bool(re.search(r"(?i)(^|/)readme[^/]*$", page.path))


def chosen(page: Page, document: Document) -> Heading | None:
    if not page.section:
        return None
    wanted = slug(page.section)
    for exact in (True, False):
        for heading in document.headings:
            names = [heading.title, *heading.anchors] if exact else [bare_title(heading)]
            if wanted in map(slug, names):
                return heading
    titles = ", ".join(heading.title for heading in document.headings[:20]) or "none"
    raise NotFound(f"{page.path} has no heading {page.section!r}; its headings are: {titles}.")


def left_out(document: Document, blocks: Collection[Item], pick: Heading | None, readme: bool) -> dict[Heading, str]:
    """The headings that are not followed, each with the reason. What stands under them goes with them."""
    paths = {item.headings for item in blocks}
    if pick:
        above = {heading for path in paths if pick in path for heading in path[: path.index(pick) + 1]}
        inside = {heading for path in paths if pick in path for heading in path}
        others = {
            heading: f"outside the section {pick.title!r}" for heading in document.headings if heading not in inside
        }
    else:
        above, others = _titles(document), {}
    for path in paths:
        for depth, heading in enumerate(path):
            if heading not in above and heading not in others and _is_aside(path[: depth + 1], readme):
                others[heading] = f"in the section {heading.title!r}, which is not for a first run"
    if readme and not pick and len(document.blocks) > LONG_README_BLOCKS:
        others = _beyond_quickstart(document, others) | others
    return others


def _titles(document: Document) -> set[Heading]:
    """The headings that name the whole page, and so are followed whatever they say. No block stands above one."""
    tops = [heading for heading in document.headings if heading.level == 1]
    opening = [heading for heading in document.headings[:1] if heading.level <= 1]
    over_first_block = {heading for block in document.blocks[:1] for heading in block.headings}
    return {*opening, *(tops if len(tops) == 1 else [])} & over_first_block


def _is_aside(path: tuple[Heading, ...], readme: bool) -> bool:
    title = bare_title(path[-1])
    if says("release_heading", path[-1].title):
        return readme
    if says("aside_in_readme_only", title):
        return readme and not any(says("start_heading", outer.title) for outer in path)
    numbered = says("numbered_heading", path[-1].title) and not readme
    return (
        says("aside_heading", title)
        and not says("start_heading", title)
        and not (numbered and says("install_heading", title))
    )


def _beyond_quickstart(document: Document, aside: Collection[Heading]) -> dict[Heading, str]:
    """In a long README, the top sections other than installation and the first run."""
    levels = Counter(heading.level for heading in document.headings[1:])
    top = min((level for level, count in levels.items() if count > 1), default=0)
    title = [
        heading
        for heading in document.headings[:1]
        if not (heading.level == top and says("start_heading", heading.title))
    ]
    tops: dict[Heading, set[Heading]] = {}
    for block in document.blocks:
        head = next((each for each in block.headings if each.level >= top and each not in title), None)
        if head and head not in aside:
            tops.setdefault(head, set()).update(block.headings[block.headings.index(head) :])
    installs = [head for head in tops if says("install_heading", bare_title(head))]
    starts = [head for head, under in tops.items() if any(says("start_heading", each.title) for each in under)]
    uses = [head for head in tops if head not in installs and says("usage_heading", bare_title(head))]
    rest = [head for head in tops if head not in installs]
    first = next((head for head in starts if head not in installs), None) or next(iter(uses or rest), None)
    followed = {*installs, *starts[:1], first, *(head for head in tops if says("needed_heading", bare_title(head)))}
    if first and installs:
        order = list(tops)
        between = order[order.index(installs[0]) + 1 : order.index(first)]
        leads_up = first not in starts and len(between) <= MOST_SECTIONS_BETWEEN
        followed |= {head for head in between if leads_up or says("prepare_heading", bare_title(head))}
        if first not in starts:
            followed.update(between[:1])
    sizes = Counter(heading for block in document.blocks for heading in block.headings)
    # A quickstart of a block or two mostly only installs, and the first use follows it.
    if first and (first not in starts or sizes[first] <= 2):
        for head in rest[rest.index(first) + 1 :]:
            if head not in uses:
                break
            followed.add(head)
    return {head: f"in the section {head.title!r}, beyond the quickstart" for head in tops if head not in followed}


def is_install_section(item: Item) -> bool:
    return any(says("install_heading", bare_title(heading)) for heading in item.headings[-3:] if heading.level > 0)
