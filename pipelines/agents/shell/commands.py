"""A command line as the simple commands in it."""

import re
import shlex
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from pipelines.agents.readers.base import place
from pipelines.agents.tables import table

if TYPE_CHECKING:
    from tree_sitter import Node

PROGRAMS = table("programs")
PLAIN = re.compile(r"[\w ./:=,@+-]*")
ASSIGNMENT = re.compile(r"\w+=")
PYTHON = re.compile(r"python[\d.]*|py|pypy3?")
OPERATORS = {"&&": "&&", "||": "||", "|": "|", "|&": "|", "&": "&", ";": ";"}
# The status of what is inside these does not become the status of the line.
GUARDED = {"if_statement", "for_statement", "while_statement", "case_statement", "negated_command"}
SKIPPED = {"comment", "function_definition", "heredoc_body", "command_substitution"}
MAX_LENGTH = 200_000


@dataclass(slots=True)
class Simple:
    words: list[str]
    """As typed, without quotes or redirections."""
    argv: list[str] = field(default_factory=list)
    """Without variables and wrappers, and with the program's bare name first."""
    folder: str = ""
    writes: list[str] = field(default_factory=list)
    stdin: str = ""
    then: str = ";"
    """The operator that follows it."""
    guarded: bool = False
    decides: bool = False
    """The line cannot exit 0 unless this command did."""

    def starts(self, names: list[str] | dict[str, str]) -> str | None:
        """The entry of `names` that is its first word, or its first two."""
        return next((name for name in (" ".join(self.argv[:2]), *self.argv[:1]) if name in names), None)


def split(line: str, folder: str) -> list[Simple] | None:
    """None where the line is too long or too deep to follow."""
    try:
        simples = _flatten(line) if len(line) <= MAX_LENGTH else None
    except RecursionError:
        return None
    for simple in simples or ():
        simple.folder = folder
        if simple.argv[:1] in (["cd"], ["pushd"]) and len(simple.argv) > 1:
            folder = place(folder, simple.argv[-1])
    return simples


def _flatten(line: str) -> list[Simple]:
    found: list[Simple] = []
    if PLAIN.fullmatch(line):
        found.append(Simple(line.split()))
    else:
        from pipelines.pages.shell_syntax import parse

        _walk(parse(line), found)
    for simple in found:
        simple.argv = unwrapped(simple.words)
    _mark_deciders(found)
    return [inner for simple in found for inner in _opened(simple)]


def _walk(node: "Node", found: list[Simple]) -> None:
    """In the order of the text, because the grammar hangs redirections and pipes on whole lists."""
    kind, first = node.type, len(found)
    if kind in OPERATORS and found:
        found[-1].then = OPERATORS[kind]
    elif kind == "command":
        parts = [child for child in node.named_children if not child.type.endswith("_redirect")]
        found.append(Simple([_unquoted(child) for child in parts]))
    elif kind == "file_redirect":
        _redirect(node, found)
    elif kind == "heredoc_redirect" and found:
        found[-1].stdin = _text(node)
    if kind not in SKIPPED and kind not in ("command", "file_redirect"):
        for child in node.children:
            _walk(child, found)
    after = node.next_sibling or (node.parent.next_sibling if node.parent and kind == "subshell" else None)
    piped = kind in ("subshell", "compound_statement") and _piped(node, after)
    if kind in GUARDED or piped:
        for simple in found[first:]:
            simple.guarded = True


def _piped(group: "Node", after: "Node | None") -> bool:
    if after and after.type == "file_redirect" and group.parent:
        after = group.parent.next_sibling
    return after is not None and after.type in ("|", "|&", "||", "&")


def _redirect(node: "Node", found: list[Simple]) -> None:
    if not found:
        found.append(Simple([":"]))
    target, *more = [_unquoted(word) for word in node.children_by_field_name("destination")] or [""]
    found[-1].words += more
    if target and any(child.type in (">", ">>", "&>", "&>>", ">|") for child in node.children):
        found[-1].writes.append(target)


def _text(node: "Node") -> str:
    return (node.text or b"").decode(errors="replace")


def _unquoted(node: "Node") -> str:
    word = _text(node)
    if node.type in ("string", "raw_string"):
        return word[1:-1].replace('\\"', '"')
    try:
        return "".join(shlex.split(word)) if len(word) < 500 and any(mark in word for mark in "'\"\\") else word
    except ValueError:
        return word


def _mark_deciders(found: list[Simple]) -> None:
    options = " ".join(word for simple in found if simple.argv[:1] == ["set"] for word in simple.argv)
    pipefail, errexit = "pipefail" in options, re.search(r" -[a-z]*e", options)
    carried = True
    for n in reversed(range(len(found))):
        simple = found[n]
        if simple.then == ";":
            carried = n == len(found) - 1 or (bool(errexit) and (n == 0 or found[n - 1].then != "||"))
        elif simple.then in ("||", "&"):
            carried = False
        fallback = n > 0 and found[n - 1].then == "||"
        simple.decides = carried and not (simple.guarded or fallback) and (simple.then != "|" or pipefail)


def _opened(simple: Simple) -> list[Simple]:
    """The commands inside `bash -c`, or else the command itself."""
    argv = simple.argv
    if len(argv) < 3 or argv[0] not in PROGRAMS["shells"] or not re.fullmatch(r"-[a-z]*c", argv[-2]):
        return [simple]
    inner = _flatten(argv[-1]) or [simple]
    for each in inner:
        each.decides &= simple.decides
    inner[-1].then, inner[-1].writes = simple.then, inner[-1].writes + simple.writes
    return inner


def unwrapped(words: list[str]) -> list[str]:
    at, wrapped = 0, False
    while at < len(words):
        word = words[at]
        name = word.rpartition("/")[2].removesuffix(".exe")
        if wrapped and (word.startswith("-") or word[:1].isdigit() or "@" in word[1:]):
            at += 2 if word in PROGRAMS["wrapper_values"] else 1
        elif ASSIGNMENT.match(word):
            at += 1
        elif " ".join([name, *words[at + 1 : at + 2]]) in PROGRAMS["wrappers"] and at + 1 < len(words):
            at, wrapped = at + 2, True
        elif name in PROGRAMS["wrappers"]:
            at, wrapped = at + 1, True
        elif PYTHON.fullmatch(name) and "-m" in words[at + 1 : at + 4]:
            at = words.index("-m", at) + 1
        else:
            return ["python" if PYTHON.fullmatch(name) else name, *words[at + 1 :]]
    return []
