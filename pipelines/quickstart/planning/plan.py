"""A route to its runbook. The same route always gives the same plan."""

import re

from models.config import PlanOptions
from models.route import Page, Route
from models.runbook import Runbook
from pipelines.pages.document import Block, Document, Prose
from pipelines.pages.read import documents
from pipelines.quickstart.planning import (
    assumed,
    blocks,
    by_hand,
    file_steps,
    loose,
    naming,
    path,
    requirements,
    sections,
    servers,
    terminals,
    unnamed,
)
from pipelines.quickstart.planning.draft import Draft
from pipelines.quickstart.planning.installs import canonical, install_in
from pipelines.quickstart.planning.knowledge import says


def plan(route: Route, options: PlanOptions = PlanOptions()) -> Runbook:  # noqa: B008 (a frozen record)
    draft, read = Draft(options, canonical((route.package or "").partition(":")[2])), documents(route)
    if route.package:
        draft.known.add(route.package.partition(":")[2].rpartition("/")[2])
    for page, document in zip(route.pages, read, strict=True):
        _add_page(draft, page, document)
    unnamed.run_unused_script(draft)
    file_steps.drop_unused(draft)
    order = {source.path: at for at, source in enumerate(route.sources)}
    return Runbook(
        steps=tuple(draft.steps),
        skipped=tuple(sorted(draft.skipped, key=lambda each: (order.get(each.file, 0), each.line))),
        requirements=tuple(draft.required.values()),
        assumes=assumed.packages(draft, route, " ".join(each.title for each in read), " ".join(map(_prose, read))),
        left_out=tuple(dict.fromkeys(draft.left_out)),
    )


def _add_page(draft: Draft, page: Page, document: Document) -> None:
    draft.readme = sections.is_readme(page)
    draft.known |= _programs(document)
    draft.spoken = naming.files_in(" ".join(re.findall(r"`([^` ]+\.\w+)`", _prose(document))))
    followed, first = path.through(draft, page, document), len(draft.steps)
    for item in followed:
        if isinstance(item, Block):
            blocks.add(draft, item)
        elif isinstance(item, Prose):
            if not any(scope.kind == "note" for scope in item.scopes):
                servers.follow(draft, item.text)
            requirements.note(draft, item)
    by_hand.note(draft, followed)
    loose.mark(draft, first)
    terminals.mark(draft, first, [item.text for item in document.items if isinstance(item, Prose)])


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
