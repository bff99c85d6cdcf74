"""A page cut into titles, paragraphs and code. Nothing is included or rendered, so each line number is exact."""

import re
from collections.abc import Generator, Iterator
from typing import NamedTuple

from pipelines.audit.knowledge import listed, pattern

FENCE = re.compile(r"[\s>]*(?:[-*] )?(`{3,}|~{3,})([^`]*)$")
HASHES = re.compile(r"(#{1,6}|={1,6}) +(\S.*)")
UNDERLINE = re.compile(r"([=~^\"'`#*+.-])\1{2,}\s*$")
DESCRIBES = re.compile(
    r"\s*(?:\.\. (?:\w+:)?(?:auto\w+|function|class|meth(?:od)?|attribute|data|exception"
    r"|decorator|option|cmdoption|envvar|setting|confval|property|\w+method)::|:::) +(\S.*)"
)
LITERAL = re.compile(
    r"\s*\.\. (?:code|code-block|code-tab|sourcecode|doctest|testcode|parsed-literal|toctree)::|(?!\s*\.\. ).*::\s*$"
)
LANGUAGE = re.compile(r"(?:```|~~~|::|\{code[\w-]*\}) *(\w+)")
ENTRY = re.compile(r"\s*(?:[-*+] |\||\d+\. )")
COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
LONGEST_PARAGRAPH = 20_000


class Passage(NamedTuple):
    kind: str
    """title, prose or code."""
    text: str
    line: int
    heading: str = ""
    """The titles that it stands under, without the page's own."""
    past: bool = False
    """It speaks of what once was."""
    language: str = ""


def passages(text: str, path: str) -> Iterator[Passage]:
    text = COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text.replace("\r\n", "\n"))
    lines = text.split("\n")
    titles: list[tuple[int, str, bool]] = []
    lead_in, past_indent = False, None
    for kind, start, end, level in _cut(lines, rst=path.lower().endswith((".rst", ".txt"))):
        body = "\n".join(lines[start:end])[:LONGEST_PARAGRAPH]
        if level:
            body = body.lstrip("#= ")
            titles = [
                *(title for title in titles if title[0] < level),
                (level, body, bool(pattern("prose", "past_heading").search(body))),
            ]
        if past_indent is not None and _indent(body) <= past_indent:
            past_indent = None
        # Code is as old as the sentence that leads into it.
        lead_in = lead_in if kind == "code" else speaks_of_past(body)
        past = lead_in or past_indent is not None or any(title[2] for title in titles)
        if lead_in and past_indent is None and body.lstrip().startswith((".. ", "!!! ")):
            past_indent = _indent(body)
        if kind == "title" and (described := DESCRIBES.match(body)):
            body = described[1]
        named = LANGUAGE.search(lines[start - 1]) if kind == "code" and start else None
        heading = " ".join(title[1][:80] for title in titles[-2:])
        yield Passage(kind, body, start + 1, heading, past, named[1].lower() if named else "")


def speaks_of_past(text: str) -> bool:
    text = " ".join(text.lower().split())
    return any(hint in text for hint in listed("prose", "past_hints")) and bool(pattern("prose", "past").search(text))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _cut(lines: list[str], rst: bool) -> Iterator[tuple[str, int, int, int]]:
    """Each passage's kind, its range of lines, and its level if it is a heading."""
    underlines: list[str] = []
    at = 0
    while at < len(lines):
        line, end = lines[at], at + 1
        if not rst and (fence := FENCE.match(line)) and not re.match(r"\{(?!code)", fence[2]):
            end = next((n for n in range(end, len(lines)) if lines[n].strip(" >\t").startswith(fence[1])), len(lines))
            if not fence[2].startswith("diff"):
                yield "code", at + 1, end, 0
            end += 1
        elif not line.strip() or UNDERLINE.match(line):
            pass
        elif not rst and (heading := HASHES.match(line)):
            yield "title", at, end, len(heading[1])
        elif end < len(lines) and UNDERLINE.match(lines[end]) and (rst or lines[end][0] in "=-"):
            underlines += [] if lines[end][0] in underlines else [lines[end][0]]
            yield "title", at, end, underlines.index(lines[end][0]) + 1
        elif DESCRIBES.match(line):
            yield "title", at, end, 0
        else:
            end = yield from _paragraph(lines, at, rst)
        at = end


def _paragraph(lines: list[str], at: int, rst: bool) -> Generator[tuple[str, int, int, int], None, int]:
    end = at + 1
    while (
        end < len(lines)
        and lines[end].strip()
        and not any(rule.match(lines[end]) for rule in (ENTRY, FENCE, HASHES, DESCRIBES))
    ):
        end += 1
    indented = not rst and _indent(lines[at]) >= 4 and not ENTRY.match(lines[at]) and "`" not in "".join(lines[at:end])
    directive = rst and lines[at].lstrip().startswith(".. ") and LITERAL.match(lines[at])
    if not directive:
        yield "code" if indented or lines[at].lstrip().startswith(">>> ") else "prose", at, end, 0
    if directive or (rst and LITERAL.match(lines[end - 1])):
        start, margin = (at + 1, _indent(lines[at])) if directive else (end, _indent(lines[end - 1]))
        end = next(
            (n for n in range(start, len(lines)) if lines[n].strip() and _indent(lines[n]) <= margin), len(lines)
        )
        if "toctree::" not in lines[at]:
            yield "code", start, end, 0
    return end
