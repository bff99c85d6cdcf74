"""What every reader makes of a page: its prose and blocks in order, each with its place."""

import re
from dataclasses import dataclass, field
from itertools import count
from typing import Literal

from pipelines.pages import limits

ScopeKind = Literal["tabs", "code_group", "tab", "details", "note", "other"]
# Cues are looked for near a block, and a cap keeps every pattern quick on any input.
LONGEST_PROSE = 2000
ROLE_COMMENT = re.compile(r"\s*firstrun\s*:\s*(\S.*)", re.IGNORECASE)


def split_lines(text: str) -> list[str]:
    """Lines as an editor counts them: a form feed or U+2028 ends none."""
    return re.split(r"\r\n|\r|\n", text.removeprefix("\ufeff"))


@dataclass(eq=False)
class Heading:
    level: int
    title: str
    anchors: tuple[str, ...] = ()


@dataclass(eq=False)
class Scope:
    """A tab, a folded part or an admonition. Neighbours of one kind share a `group`."""

    kind: ScopeKind
    label: str = ""
    group: int = 0
    folded: bool = False


@dataclass(eq=False, kw_only=True)
class Item:
    text: str
    file: str
    line: int
    headings: tuple[Heading, ...] = ()
    scopes: tuple[Scope, ...] = ()


@dataclass(eq=False, kw_only=True)
class Prose(Item):
    """A paragraph without markup, except that code stands in backticks."""

    source: str = ""
    listed: bool = False


@dataclass(eq=False, kw_only=True)
class Block(Item):
    last_line: int = 0
    language: str = ""
    caption: str = ""
    before: tuple[str, ...] = ()
    """The paragraphs since the last block or heading."""
    after: str = ""
    role: str = ""
    """What the author's `firstrun:` comment says."""
    origin: Literal["block", "inline", "cell", "include", "missing"] = "block"
    """`include` is another file's text, and `missing` is an include that could not be read."""
    output: str | None = None
    """What a notebook saved for this cell."""

    @property
    def lead(self) -> str:
        return self.before[-1] if self.before else ""

    def line_at(self, offset: int) -> int:
        """HTML and notebooks can hold several lines of a block on one line of the file."""
        return min(self.line + offset, self.last_line) if self.last_line else self.line + offset


@dataclass
class Document:
    path: str
    title: str = ""
    items: list[Item] = field(default_factory=list)
    headings: list[Heading] = field(default_factory=list)

    @property
    def blocks(self) -> list[Block]:
        return [item for item in self.items if isinstance(item, Block)]


class Builder:
    """Takes what a reader meets, in order, and keeps track of where it stands."""

    def __init__(self, path: str) -> None:
        self.document = Document(path)
        self.scopes: list[Scope] = []
        self._headings: list[Heading] = []
        self._paragraphs: list[str] = []
        self._anchors: list[str] = []
        self._role = ""
        self._numbers, self._blocks = count(1), count(1)
        self._just_left: Scope | None = None
        self._groups: dict[int, tuple[list[str], set[str]]] = {}

    def heading(self, level: int, title: str, anchor: str = "") -> None:
        title = " ".join(title[:300].split())
        heading = Heading(level, title, tuple(filter(None, [anchor, *self._anchors])))
        self._headings = [*(outer for outer in self._headings if outer.level < level), heading]
        self.document.headings.append(heading)
        self.document.title = self.document.title or title
        self._paragraphs, self._anchors, self._just_left = [], [], None

    def anchor(self, name: str) -> None:
        self._anchors = [*self._anchors[-8:], name]

    def comment(self, text: str) -> None:
        if match := ROLE_COMMENT.match(text):
            self._role = match[1].strip()

    def prose(self, text: str, file: str, line: int, *, source: str = "", listed: bool = False) -> None:
        text = " ".join(text.split())[-LONGEST_PROSE:]
        if not re.search(r"\w", text):
            return
        items = self.document.items
        if items and isinstance(items[-1], Block) and items[-1].headings == tuple(self._headings):
            items[-1].after = text
        self._place(Prose(text=text, file=file, line=line, source=source, listed=listed))
        self._paragraphs = [*self._paragraphs[-5:], text]

    def block(self, block: Block) -> None:
        lines = block.text.split("\n")
        blank = next((index for index, line in enumerate(lines) if line.strip()), None)
        if blank is None:
            return
        limits.check(next(self._blocks), limits.BLOCKS, "blocks of code", self.document.path)
        block.line, block.text = block.line_at(blank), "\n".join(lines[blank:]).rstrip("\n")
        grouped = bool(self.scopes) and self.scopes[-1].kind == "code_group"
        if grouped:
            self.enter("tab", block.caption or block.language)
        block.before, block.role = tuple(self._paragraphs), block.role or self._role
        self._place(block)
        self._paragraphs, self._role = [], ""
        if grouped:
            self.leave(self.scopes[-1])

    def enter(self, kind: ScopeKind, label: str = "", *, folded: bool = False) -> Scope:
        limits.check(len(self.scopes) + 1, limits.NESTING, "levels of nesting", self.document.path)
        scope = Scope(kind, " ".join(label[:300].split()), folded=folded)
        last = self._just_left
        if last and last.kind == kind and kind in ("tab", "details") and not self._repeats(last, scope):
            # Each tab of a group follows the prose that leads to the group.
            scope.group, self._paragraphs = last.group, list(self._groups[last.group][0])
        else:
            scope.group = next(self._numbers)
            self._groups[scope.group] = (list(self._paragraphs), set())
        self._groups[scope.group][1].add(scope.label)
        self.scopes.append(scope)
        self._just_left = None
        return scope

    def _repeats(self, last: Scope, scope: Scope) -> bool:
        """Two sets of tabs with nothing between them are told apart by a label that comes again."""
        explicit = bool(self.scopes) and self.scopes[-1].kind in ("tabs", "code_group")
        return not explicit and bool(scope.label) and scope.label in self._groups[last.group][1]

    def leave(self, scope: Scope) -> None:
        """Closes the scope, and any that were left open inside it."""
        if scope in self.scopes:
            del self.scopes[self.scopes.index(scope) :]
            self._just_left = scope

    def _place(self, item: Item) -> None:
        item.headings, item.scopes = tuple(self._headings), tuple(self.scopes)
        self.document.items.append(item)
        self._just_left, self._anchors = None, []
