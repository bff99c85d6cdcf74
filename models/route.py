"""The text that a run follows."""

from pathlib import Path
from typing import Literal

from models.base import Record, Stored

PageFormat = Literal["md", "mdx", "rst", "html", "ipynb"]


class Source(Record):
    """A page or one of its includes, with its line ends as they were saved."""

    path: str
    """Relative to the route's root, with forward slashes."""
    text: str
    encoding: str = "utf-8"
    """The codec that turns `text` back into the file's bytes."""


class Page(Record):
    target: str
    """What the user named: an absolute path, a URL, `pypi:NAME` or `npm:NAME`, with any `#heading`."""
    path: str
    format: PageFormat
    section: str | None = None
    url: str | None = None
    """Where the text came from, or None for a local file."""


class Route(Stored):
    """The pages of one run, in order. It holds all that planning needs, so a patched copy plans without I/O."""

    pages: tuple[Page, ...]
    sources: tuple[Source, ...]
    root: Path | None = None
    """The pages' repository, or their folder where they have none. None for fetched pages."""
    package: str | None = None
    """The package that the pages are about, as `pypi:NAME` or `npm:NAME`, where a registry or a manifest says."""

    @property
    def local(self) -> bool:
        return all(page.url is None for page in self.pages)

    @property
    def target(self) -> str:
        return " ".join(page.target for page in self.pages)

    def source(self, path: str) -> Source:
        return next(source for source in self.sources if source.path == path)
