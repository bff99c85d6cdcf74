"""A page as it was found, on disk or on the network."""

import posixpath
import re
from collections.abc import Callable
from dataclasses import dataclass

from models.route import PageFormat, Source

FORMATS: dict[str, PageFormat] = {
    ".md": "md",
    ".markdown": "md",
    ".qmd": "md",
    ".mdx": "mdx",
    ".rst": "rst",
    ".rest": "rst",
    ".html": "html",
    ".htm": "html",
    ".ipynb": "ipynb",
}
# A longer row of backticks underlines a title in reStructuredText.
FENCE = re.compile(r"(?<!`)```(?!`)")


@dataclass(frozen=True)
class Origin:
    target: str
    source: Source
    format: PageFormat
    url: str | None = None
    package: str | None = None
    neighbour: Callable[[str], Source | None] = lambda _: None
    """Another file of the page's repository."""


def format_of(path: str, text: str) -> PageFormat:
    if known := FORMATS.get(posixpath.splitext(path.lower().removesuffix(".txt"))[1]):
        return known
    if re.match(r"(?i)\s*<(!doctype html|html)", text):
        return "html"
    return "rst" if not FENCE.search(text) and re.search(r"(?m)^\.\. [\w-]+::|\w::\s*$", text) else "md"
