"""The names that a page teaches, and how it uses each."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from pipelines.audit.knowledge import listed, pattern
from pipelines.audit.passages import Passage, passages, speaks_of_past
from pipelines.audit.words import distinctive, split

SPAN = re.compile(r"``(.+?)``|`([^`]+)`|<code>(.+?)</code>|\*\*([\w.()-]+):?\*\*")
LINK = re.compile(r"\b\w+://\S+|\]\([^)\s]*\)|:(?:ref|doc):`[^`]*`|`\w[^`\n]*`__?(?!\w)")
FLAG = re.compile(r"(?<![\w/(-])--[a-zA-Z][\w-]*\w(?![\w*:-]|\.\w)", re.ASCII)
NAME = re.compile(
    r"(?<![\w/\\-])(?:(\w+)(?:\.|::))?([A-Za-z]\w*(?:-[a-z]\w*)*)(?![\w/*-])",
    re.ASCII,
)
FILE = re.compile(r"(?<![\w-])[\w-]+\.(?:py|[cm]?[jt]sx?|go|rs|md|txt|json|ya?ml|toml|html|css|sh)\b(?!\()")
LAST_TWO = re.compile(r"(?<![\w/-])((?:\w+(?:\.|::))+)([A-Za-z]\w*(?:-[a-z]\w*)*)(?![\w/*-])", re.ASCII)
VARIABLE = re.compile(r"(?<![\w/-])[A-Z][A-Z0-9]+(?:_[A-Z0-9]+)+(?![\w*.-]\w|[\w*])")
BARE = re.compile(
    r"^\W*([A-Z]\w+|[a-z]+_\w+)\W*$|(?<![\w/])(?<![\w)]\.)([A-Z]\w+(?:Error|Exception|Warning)\b|\w+(?=\(\)))", re.ASCII
)
ALONE = re.compile(r"\s*(?:(?:async )?def |await )?(\.)?([A-Za-z]\w{3,})(\(.*\))?\s*", re.ASCII)
CALL_PARTS = re.compile(r"(?<![\w.])([\w.]*)\(|(\))|(?<![\w.-])([a-z]\w*)=(?!=)", re.ASCII)
CHAINED = re.compile(r"(?:\b(\w+)\([^()]*\)|\)|^\s*)\.([a-z]\w+)(?=\()", re.ASCII)
KEY = re.compile(r"""^[\s{]*["']?([a-z]\w+)["']?: """)
SNAKE = re.compile(r"(?<![\w/.=@#%-])(?:[a-z]\w*\.)*[a-z][a-z0-9]*(?:_[a-z0-9]+)+(?![\w/*@-]|\.\w)", re.ASCII)
DOTTED = re.compile(r"(?<![\w/.@-])(?:[a-z]\w+\.)+[A-Z][a-z]\w+(?![\w/@-]|\.\w)", re.ASCII)
SUBCLASS = re.compile(r"^( *)class \w+\(([\w.]+)\):.*\n((?:\1 .*\n?|\s*\n)+)", re.MULTILINE)
OVERRIDE = re.compile(r"( +)(?:(?:async )?def (\w+)\(|(\w+)(?:: [^=]+)? = )")
OWN = re.compile(
    r"\b(?:def|class|function|func|fn|const|let|var|struct|interface|type|enum|as|for)\s+(?:mut )?(\w+)"
    r"|^(?:>>> )?\s*(?:self\.)?([a-z]\w*|[A-Z][a-z]\w*)(?:, \w+)* :?= (?=(\w*))"
)
OWN_FLAG = re.compile(
    r"""(?:Flag|[oO]ption\(|add_argument\(|\blong\b)(?:[^"'\n]|["']-\w["']){0,80}["'](?:--)?(\w[\w-]+)"""
)
IMPORT = re.compile(
    r"\bfrom (?P<a>[\w.]+) import (?P<A>\([^)]*\)|.*)|\bimport (?P<B>[\w, ]*(?:\{[^}]*\})?) from ['\"](?P<b>[^'\"]+)"
    r"|(?P<C>\w+|\{[^{}]*\}) = require\(['\"](?P<c>[^'\"]+)|^\s*use (?P<d>\w+)(?P<D>::[^;]*);"
    r"|^[ \t]*(?:>>> )?import (?P<e>(?P<E>\w+))[\w.]*$",
    re.MULTILINE,
)
SHELL_PARTS = re.compile(r"\s(?:\|\|?|&&|;)\s|\$\(|;\s")
PROMPT = re.compile(r"^\s*(?:\S*[$#%>❯] |(?:- )?(?:run|command|script): |RUN |CMD |- )?\s*(?:\w+=\S* +)*")
HELP_TEXT = re.compile(r"[\[*`]*-|[A-Z][a-z]+$")
"""How a line that is no command starts: with a flag, or as a sentence."""
LONGEST_LINE = 2000


class Mention(NamedTuple):
    name: str
    form: str
    """title, prose, code, call (a plain word with brackets), member, keyword, key (of a mapping), flag, subcommand,
    import, override (of a base class's member), own (the page's example defines it) or gone (the page says so)."""
    context: str
    """The qualifier, callee, module, program, a variable's source,
    or for a flag `program words` or ` nearby words`."""
    lines: tuple[int, ...]


Found = Iterator[tuple[str, str, str, int]]


def mentions(text: str, path: str) -> list[Mention]:
    lines = defaultdict(set)
    for passage in passages(text, path):
        if passage.past and passage.kind == "prose" and pattern("prose", "gone").search(" ".join(passage.text.split())):
            for word in split(passage.text.encode()):
                lines[word, "gone", ""].add(passage.line)
        for name, form, context, line in _in_code(passage) if passage.kind == "code" else _in_prose(passage):
            if not passage.past or form in ("own", "import"):
                lines[name, form, context].add(line)
    return [Mention(*key, tuple(sorted(found))) for key, found in lines.items()]


def _in_prose(passage: Passage) -> Found:
    text = LINK.sub(lambda link: "\n" * link[0].count("\n") + " ", passage.text)
    spans = [(match[match.lastindex or 0], match.start()) for match in SPAN.finditer(text)]
    nearby = ""
    if "--" in text:
        quoted = (word for span, _ in spans if not span.startswith("-") for word in span.split()[:3])
        tools = listed("prose", "tools").intersection(re.findall(r"[a-z0-9-]+", text.lower()))
        said = re.findall(r"[a-z][\w-]+", " ".join([passage.heading.lower(), *quoted]))
        nearby = " " + " ".join(sorted({*said, *tools}))
    if passage.kind == "title":
        form = "title" if len(text.partition("(")[0].split()) <= 2 else "prose"  # not for a heading that is a sentence
        plain = text.replace("\\_", "_").replace("`", " ")
        yield from _in_snippet(plain, passage.line, form, nearby, passage.heading)
    for span, start in spans:
        yield from _in_snippet(
            span.replace("\n", " "), passage.line + text.count("\n", 0, start), "prose", nearby, passage.heading
        )
    bare = SPAN.sub(lambda span: "\n" * span[0].count("\n") + " ", text)
    for number, line in enumerate(bare.split("\n"), passage.line):
        names = (
            (one or other for one, other in BARE.findall(line))
            if passage.text.count("\n") < 1 or "()" in line or "Err" in line
            else ()
        )
        yield from ((name, "prose", "", number) for name in names if distinctive(name))
        for path in DOTTED.findall(line):
            yield from _names(path, number, "prose")
        if "--" not in line and "_" not in line:
            continue
        yield from ((flag, "flag", nearby, number) for flag in FLAG.findall(line))
        yield from ((name, "prose", "", number) for name in VARIABLE.findall(line))
        for name in SNAKE.findall(line):
            yield from _names(name, number, "prose")


def _in_snippet(text: str, line: int, form: str, nearby: str, heading: str) -> Found:
    # A reference lists `.close()` and `__init__(url)` under the heading of their class.
    classes = re.findall(r"\b[A-Z]\w+", heading)
    if classes:
        text = text.replace("def __init__(", f"{classes[-1]}(")
    if alone := ALONE.fullmatch(text):
        dot, name, brackets = alone.groups()
        if brackets and not distinctive(name):
            yield name, "call", "", line
        if dot and classes:
            yield name, "member", classes[-1], line
    yield from _commands(text, line, nearby)
    yield from _names(text, line, form)
    yield from _keywords(text, line)


def _in_code(passage: Passage) -> Found:
    command, defines = "", passage.language not in listed("prose", "config_languages")
    for number, line in enumerate(passage.text.split("\n"), passage.line):
        if (
            not line.strip()
            or len(line) > LONGEST_LINE
            or line.startswith(("-  ", "@@"))
            or pattern("prose", "logged").search(line)
        ):
            continue
        if ("#" in line or "//" in line) and speaks_of_past(line):
            continue
        line = LINK.sub(" ", line)
        for own in OWN.finditer(line) if defines else ():
            yield own[1] or own[2], "own", own[3] or "", number
        for name in OWN_FLAG.findall(line) if defines else ():
            yield from ((spelled, "own", "", number) for spelled in (name, f"--{name}"))
        # A continued line belongs to the program that began it.
        yield from _commands(
            f"{command} {line}", number, " " + " ".join(re.findall(r"[a-z][\w-]+", passage.heading.lower()))
        )
        command = (command or FLAG.sub("", line.rstrip("\\ "))) if line.rstrip().endswith("\\") else ""
        yield from _names(line, number, "code")
        if key := KEY.match(line):
            yield key[1], "key", "", number
        for callee, name in CHAINED.findall(line) if "." in line else ():
            yield name, "member", callee if callee[:1].isupper() else "", number
    yield from _keywords(passage.text, passage.line)
    yield from _overrides(passage)
    for match in IMPORT.finditer(passage.text) if re.search("import|require|use ", passage.text) else ():
        group = next(letter for letter in "abcde" if match[letter])
        for name in re.finditer(r"\w+", match[group.upper()]):
            at = match.start(group.upper()) + name.start()
            yield name[0], "import", match[group], passage.line + passage.text.count("\n", 0, at)


def _overrides(passage: Passage) -> Found:
    for block in SUBCLASS.finditer(passage.text) if "class " in passage.text else ():
        first = passage.line + passage.text.count("\n", 0, block.start(3))
        members = [(one, n) for n, line in enumerate(block[3].split("\n"), first) if (one := OVERRIDE.match(line))]
        yield from ((one[2] or one[3], "override", block[2], n) for one, n in members if one[1] == members[0][0][1])


def _names(text: str, line: int, form: str) -> Found:
    text = FILE.sub(" ", text) if "." in text else text
    for qualifier, name in NAME.findall(text):
        if not qualifier and distinctive(name):
            yield name, form, "", line
        if distinctive(qualifier):
            yield qualifier, form, "", line
    for chain, last in LAST_TWO.findall(text) if "." in text or "::" in text else ():
        parts = [*re.findall(r"\w+", chain), last]
        for n in range(1, len(parts)):
            yield parts[n], "member", ".".join(parts[:n]), line


def _keywords(text: str, line: int) -> Found:
    calls: list[str] = []
    for part in CALL_PARTS.finditer(text) if "=" in text else ():
        if part[3] and calls:
            yield part[3], "keyword", calls[-1], line + text.count("\n", 0, part.start())
        elif part[2]:
            calls = calls[:-1]
        elif not part[3]:
            calls.append(part[1].lstrip("."))


def _commands(text: str, line: int, nearby: str) -> Found:
    for part in SHELL_PARTS.split(PROMPT.sub("", text)):
        typed = part.split(" # ")[0].split()
        if not typed:
            continue
        plain = [word for word in (typed[0].rpartition("/")[2], *typed[1:]) if re.fullmatch(r"[a-z][\w:-]*", word)][:5]
        listing = bool(HELP_TEXT.match(typed[0]))
        for flag in FLAG.findall(part.partition(" -- ")[0]):  # what follows `--` is passed on
            yield flag, "flag", nearby if listing else " ".join(plain) or "?", line
        run = [word for word in typed[:5] if word not in ("sudo", "npx", "python", "python3", "-m")]
        if len(run) > 1 and plain and run[0].rpartition("/")[2] in plain:
            for word in run[1:3]:
                if word not in plain:
                    break
                yield word, "subcommand", " ".join(run[: run.index(word, 1)]).rpartition("/")[2], line
