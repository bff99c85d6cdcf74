"""Flags, commands, settings, variables and exports, as the usual libraries declare them."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache
from typing import Any

import regex

from pipelines.audit.definition import ROOT_COMMANDS, Definition
from pipelines.audit.knowledge import table
from pipelines.audit.places import applies
from pipelines.audit.syntax import Parsed
from pipelines.audit.words import kebab

HIDDEN = re.compile(
    r"hidden\W+true|SUPPRESS|hide(?:Help|\(true| = true)|deprecated|internal use|\(internal|for testing", re.I
)
NEGATES = r"BooleanOptionalAction|yargs|\bcac\b|allowNo|typer|kingpin"
SUBPARSER = r"""(?a)\b(\w+)\ =\ \w+\.add_parser\(\s*["']([\w-]+)"""
MARKED = r"""(?:Hidden|Deprecated)\("(?=([^"]*)")"""
NEXT_DECLARATION = re.compile(
    r"\n\s*\n|\n\s*(?:@|\.option|\.arg\(|\.command|[\w.()]+\.\w+\(|option\(|#\[|\{ ?--|[\w-]+: \{)"
)


@cache
def _compiled(pattern: str) -> regex.Pattern[str]:
    """On a long file, `re` takes five times as long to find where one of several alternatives may start."""
    return regex.compile(pattern, regex.VERBOSE | regex.MULTILINE)


def declared(parsed: Parsed, entry_point: bool, variants: list[Definition]) -> Iterator[Definition]:
    """`variants` are the commands that the syntax alone gave."""
    source = parsed.without("comment")
    code = source.decode("latin-1")  # one character a byte, so that offsets agree with the syntax tree
    matched = [
        (rule, name, match)
        for rule in table("declarations")["rules"]
        if applies(rule, parsed.language, source) and (entry_point or not rule.get("entry_point"))
        for match in _compiled(rule["pattern"]).finditer(code)
        for name in _names(rule, match)
    ]
    if not matched:
        return
    ends = [end.start() for end in re.finditer("\n", code)]
    marked = set(_compiled(MARKED).findall(code)) if "Hidden(" in code or "Deprecated(" in code else set()
    found = [
        (rule, match.start(), _definition(rule["kind"], name, match, ends, marked)) for rule, name, match in matched
    ]
    commands = sorted((parsed.statement_at(at), at, one.name) for _, at, one in found if one.kind == "command")
    shared = {one.line for rule, _, one in found if rule.get("shared")}
    negates = any(one.kind == "flag" for _, _, one in found) and _compiled(NEGATES).search(code)
    subparsers = list(_compiled(SUBPARSER).finditer(code)) if "add_parser" in code else []
    for _, at, one in found:
        if one.kind == "flag" and code.startswith("add_argument", at):
            one = one._replace(of=_subcommand(code, at, subparsers))
        elif one.kind == "flag" and one.line not in shared:
            one = one._replace(of=_command(parsed, at, commands) or _variant(parsed, at, one.line, variants))
        yield one
        if one.kind == "flag" and negates and not one.name.startswith("--no-"):
            yield one._replace(name=f"--no-{one.name[2:]}", public=False, shown=False)


def _names(rule: dict[str, Any], match: regex.Match[str]) -> list[str]:
    text, spelling = match[match.lastindex or 0], rule.get("spelling")
    if spelling == "dashed":
        return [f"--{name}" for name in re.findall(r'(?<![\w-])--"?([a-zA-Z][\w-]*\w)(?![\w%{-])', text, re.ASCII)]
    if spelling == "each":
        return [
            names[-1]
            for item in text.split(",")
            if (names := re.findall(r"\w+", item, re.ASCII)) and names[0] != "type"
        ]
    name = kebab(text) if spelling == "kebab" else text
    return [f"--{name}" if rule["kind"] == "flag" else name.rpartition(".")[2]]


def _definition(kind: str, name: str, match: regex.Match[str], ends: list[int], marked: set[str]) -> Definition:
    """`ends` are the offsets of the file's line ends, and `marked` the names that a later call hides."""
    code, at = match.string, match.start(match.lastindex or 0)
    at += max(match[match.lastindex or 0].find(name), 0)
    hidden = False
    if kind != "export":
        rest = NEXT_DECLARATION.split(code[at : at + 500], maxsplit=1)[0]
        rest = rest if kind in ("flag", "command") else rest.partition("\n")[0]
        own = match[0] if match[0].startswith("#[") else ""
        hidden = bool(HIDDEN.search(own + rest)) or name.lstrip("-") in marked
    # Programs keep their own state in the settings too, and read that by subscript.
    hidden = hidden or (kind == "setting" and "[" in match[0]) or (kind == "command" and name in ROOT_COMMANDS)
    public = not name.startswith("_")
    return Definition(name, kind, "", bisect_left(ends, at) + 1, public, public and not hidden)


def _subcommand(code: str, at: int, subparsers: list[regex.Match[str]]) -> str:
    """argparse: `build = commands.add_parser("build")`, then `build.add_argument(...)`."""
    receiver = re.split(r"\W", code[max(at - 80, 0) : at].removesuffix("."))[-1]
    return next((made[2] for made in reversed(subparsers) if made.start() < at and made[1] == receiver), "")


def _command(parsed: Parsed, at: int, commands: list[tuple[int, int, str]]) -> str:
    """The command declared last before a flag in the same statement, or else a Go file's only command."""
    statement = parsed.statement_at(at)
    if same := [name for start, offset, name in commands if start == statement and offset <= at]:
        return same[-1]
    return commands[0][2] if parsed.language == "go" and len(commands) == 1 else ""


def _variant(parsed: Parsed, at: int, line: int, variants: list[Definition]) -> str:
    node = parsed.root.first_child_for_byte(at) if variants else None
    above = [one.name for one in variants if node and node.start_point[0] < one.line <= line]
    return above[-1] if above else ""
