"""What the user named, as a route that holds all of its text."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING
from urllib.parse import unquote

from models.context import Context
from models.errors import BadInput
from models.route import Page, Route, Source
from pipelines.pages import files, includes, limits
from pipelines.pages.origin import Origin
from pipelines.pages.read import read

if TYPE_CHECKING:
    from pipelines.judges.meter import Meter

REMOTE = re.compile(r"(?i)(https?://|pypi:|npm:)")


def split_target(target: str) -> tuple[str, str | None]:
    """The page and the heading in `PAGE#heading`."""
    page, _, section = target.partition("#")
    if not section or (not REMOTE.match(target) and files.exists(target)):
        return target.removesuffix("#"), None
    if not REMOTE.match(target) and not files.exists(page):
        page, _, section = target.rpartition("#")
    return page, unquote(section)


def load_route(
    context: Context,
    targets: Sequence[str],
    *,
    named: bool = True,
    allow_hosts: Sequence[str] = (),
    meter: "Meter | None" = None,
) -> Route:
    """A page that the user did not name may lead to no private address but `allow_hosts`."""
    if not targets:
        raise BadInput("Name a page: a file, a URL, pypi:NAME or npm:NAME.")
    limits.check(len(targets), limits.PAGES, "pages", "The route")
    parts = [split_target(target.strip()) for target in targets]
    paths = {name: files.locate(name) for name, _ in parts if not REMOTE.match(name)}
    root = files.root_of(list(paths.values())) if paths else None
    pages, sources, package = list[Page](), dict[str, Source](), None
    for name, section in parts:
        if root and name in paths:
            origin = files.origin(paths[name], root)
        else:
            from pipelines.pages import remote

            origin = remote.origin(context, name, named=named, allow_hosts=allow_hosts, meter=meter)
        path = origin.source.path
        while path in sources and sources[path] != origin.source:
            path = f"{len(pages) + 1}/{path}"
        sources[path] = origin.source.model_copy(update={"path": path})
        target = f"{origin.target}#{section}" if section else origin.target
        pages.append(Page(target=target, path=path, format=origin.format, section=section, url=origin.url))
        _gather_includes(pages[-1], origin, sources)
        package = package or origin.package
    return Route(pages=tuple(pages), sources=tuple(sources.values()), root=root, package=package)


def _gather_includes(page: Page, origin: Origin, sources: dict[str, Source]) -> None:
    def fetch(path: str) -> str | None:
        if path not in sources and (source := origin.neighbour(path)):
            sources[path] = source
        return sources[path].text if path in sources else None

    if includes.MARKERS.search(origin.source.text):
        read(page, origin.source.text, fetch)
