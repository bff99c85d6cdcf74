"""A shell block as the commands that are typed, each with the output that follows it."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from pipelines.quickstart.planning.knowledge import words

PROMPT = re.compile(
    r"\s{0,8}(?:\([\w .-]{1,40}\) ?)?"
    r"(?:(?:\[?[\w.-]{1,40}@[\w.-]{1,40}(?:[: ][^\s$#]{0,80})?\]? ?[$#%]"
    r"|(?:[~/][\w/.-]{0,80} ?|bash-[\d.]+|[\w-]{1,30} (?=\$ [a-z]))?\$|[❯➜λ])"
    r"(?:\s+|$))"
)
# These also start comments, quotations and output, so they are prompts only where a program follows.
WEAK_PROMPT = re.compile(r"\s{0,8}(?:\([\w .-]{1,40}\) ?)?(\$>|>{1,3}|%|bash:|shell>|#|\$(?=[a-z]))\s*(?=\S)")
OPTIONAL_SUDO = "[sudo] "
SHOWN_IN_COMMENT = re.compile(r"# ?(?:=?>|->|[Oo]utput:) (.*)")
TOKEN = re.compile(
    r"""\\.|\\$|<<<|<<(-?)\s*\\?(["']?)([A-Za-z_][\w.-]*)\2|\$\(\(|\)\)|&&|\|\||[;|&(){}"'`]|(?<!\S)#|[^\s\\;|&(){}"'`<]+"""
)
OPENERS = {"if": "fi", "for": "done", "while": "done", "until": "done", "case": "esac", "{": "}", "(": ")"}
# How a command may start: an assignment or a function, a program or a path, a test or a group, or a redirection.
COMMAND_START = re.compile(
    r"[A-Za-z_]\w*((\[\w+\])?\+?=|\(\))"
    r"""|(?:\\?[a-z_~./$(][\w./~${}@+()-]*|["'](?:\$|\.{0,2}/)[^"']*["']\S*|\[\[?(?= \S)|\{(?= \w)|[!:])(?=[\s;]|$)"""
    r"|>>? ?[\w./-]+\.[a-z]+$|< ?[\w./-]+\.[a-z]+ [a-z]"
)
# These are shell whatever the block's label: `:` with a redirection or an expansion, and a loop.
PLAINLY_SHELL = re.compile(r"""\s*(?:: +(?:>|"?\$\{)|for \w+ in .*; *do\b)""")
NO_COMMAND = re.compile(
    r"\s*(?!for \w+ in )([a-z]+ ){5,}[a-z]+[.:]?$|\s*\S+ v?\d+\.\d+\S*$|\s*(or|and|then|\.\.\.):?\s*$|\s*//"
    r"|\S+ > [A-Z.]|\s*\S+ = "
)


@dataclass
class Typed:
    """`first` and `last` count lines from the start of the block."""

    text: str
    first: int
    last: int
    shown: list[str] = field(default_factory=list)
    comment: str = ""
    """The comment lines above it."""
    margin: int = 0

    @property
    def output(self) -> str | None:
        return "\n".join(self.shown).strip("\n").rstrip() or None

    @property
    def is_printing(self) -> bool:
        """Output of its own stands just above the line that is being read."""
        return any(map(str.strip, self.shown[-5:]))


class _Scanner:
    """Tells, line by line, whether a shell would still be waiting for more."""

    def __init__(self) -> None:
        self.quote = ""
        self.closers: list[str] = []
        self.heredocs: list[tuple[str, bool]] = []
        self.goes_on = False

    @property
    def waiting(self) -> bool:
        return bool(self.quote or self.closers or self.heredocs or self.goes_on)

    def feed(self, line: str) -> None:
        if self.heredocs and not self.goes_on and not self.quote:
            word, tabs = self.heredocs[0]
            if (line.lstrip("\t") if tabs else line) == word:
                del self.heredocs[0]
            return
        last, starts = "", True
        for match in TOKEN.finditer(line):
            token = match[0]
            if self.quote:
                closes = token == self.quote or (self.quote == "'" and token.endswith("'") and token[0] == "\\")
                self.quote = "" if closes else self.quote
            elif token == "#":
                break
            elif match[3]:
                self.heredocs.append((match[3], bool(match[1])))
            else:
                self._word(token, starts)
            last, starts = token, token in (";", "&&", "||", "|", "(", "{", "do", "then", "else")
        self.goes_on = last in ("\\", "&&", "||", "|")

    def _word(self, token: str, starts: bool) -> None:
        if token in ('"', "'", "`"):
            self.quote = token
        elif token in ("(", "{") or (starts and token in OPENERS):
            self.closers.append(OPENERS[token])
        elif token == "$((":
            self.closers += "))"
        else:
            for closer in "))" if token == "))" else [token]:
                if self.closers and closer == self.closers[-1]:
                    self.closers.pop()


def program(line: str) -> str:
    named = (word for word in line.split(maxsplit=12)[:12] if not re.match(r"\w+=|\[?sudo\]?$", word))
    return next(named, "")


def is_known(line: str, known: Collection[str] = ()) -> bool:
    """It starts with a program that is common, or that the page has named."""
    name = program(line)
    if PLAINLY_SHELL.match(line) or (re.match(r"\s*[A-Z_][A-Z\d_]*=\S", line) and not name):
        return True
    if re.match(r"\s*\S+\s+([-+*/|&^]?=\s|(is|are|was|has)\s|version \d|> [A-Z][a-z]+ )", line) or name.endswith(":"):
        return False
    common = name in words("known") or name in words("other_system") or name in known
    # A capital that an editor added is the page's mistake.
    common |= name.lower() in words("known") and bool(re.match(r"\s*\S+ (--?[a-z]|install )", line))
    return (common and line.strip() != ".") or bool(re.match(r"(\./|~/|\.?venv/)[\w./-]+$|(python|pip)3\.\d+$", name))


def opens_group(lines: Sequence[str], known: Collection[str]) -> bool:
    """A bracket alone on the first line also starts JSON, so the line after it decides."""
    return len(lines) > 1 and lines[0].strip() in ("{", "(") and is_known(lines[1], known)


@lru_cache(maxsize=4096)
def _prompt_of(text: str) -> re.Pattern[str] | None:
    lines = [line for line in text.split("\n") if line.strip()]
    scanner = _Scanner()
    for line in lines:
        if not scanner.heredocs and (prompt := PROMPT.match(line)) and line[prompt.end() :]:
            return PROMPT
        if is_known(line) or scanner.heredocs:
            scanner.feed(line)
    first = next((line for line in lines if not line.startswith("# ")), "")
    if (weak := WEAK_PROMPT.match(first)) and weak[1] != "#":
        rest = first[weak.end() :]
        if is_known(rest) or (
            weak[1] != "$" and re.match(r"[a-z][\w.-]*( |$)", rest) and not re.match(r"\S+@\d|\S+\.[a-z]+$", rest)
        ):
            return re.compile(rf"\s{{0,8}}(?:\([\w .-]{{1,40}}\) ?)?{re.escape(weak[1])}\s*(?![\w-]+@\d)")
    if lines and all(re.match(r"# (apt|apt-get|pip3?|dnf|yum|npm) install ", line) for line in lines):
        return re.compile("# ")
    return None


def has_prompts(text: str) -> bool:
    return _prompt_of(text) is not None


def split(text: str, known: Collection[str] = ()) -> list[Typed]:
    lines, prompt = text.split("\n"), _prompt_of(text)
    found: list[Typed] = []
    at, comment = 0, ""
    while at < len(lines):
        line = lines[at]
        start = _start(line, prompt, found[-1] if found else None, known)
        if not prompt and opens_group(lines[at : at + 2], known):
            start = len(line) - len(line.lstrip())
        if found and not comment and (shown := SHOWN_IN_COMMENT.match(line)):
            found[-1].shown.append(shown[1])
        elif start is None or line[start:].startswith("#") or not re.search(r"[!-~]", line[start:]):
            if re.match(r"\s*(#|// )", line[start or 0 :]) and _is_comment(lines, at, prompt):
                comment = f"{comment} {line[start or 0 :].lstrip(' #/')}".strip()[-500:]
            elif found and start is None:
                found[-1].shown.append(line)
        else:
            if line.startswith(OPTIONAL_SUDO, start) and is_known(line[start + len(OPTIONAL_SUDO) :], known):
                start += len(OPTIONAL_SUDO)
            found.append(_command(lines, at, start, prompt))
            found[-1].margin = len(line) - len(line.lstrip())
            found[-1].comment, comment, at = comment, "", found[-1].last
        at += 1
    return found


def _is_comment(lines: list[str], at: int, prompt: re.Pattern[str] | None) -> bool:
    """Among output, a line with `#` is a comment only where it leads to the next command."""
    if not prompt or lines[at].startswith("// ") or prompt.match(lines[at]):
        return True
    following = (line for line in lines[at + 1 : at + 12] if line.strip() and not line.lstrip().startswith("#"))
    return bool(prompt.match(next(following, "")))


def _start(line: str, prompt: re.Pattern[str] | None, last: Typed | None, known: Collection[str]) -> int | None:
    """Where the command starts on this line, or None if it holds none."""
    margin = len(line) - len(line.lstrip())
    if prompt and (match := prompt.match(line)):
        # Help text quotes commands, set in from the margin.
        quoted = last and margin > last.margin + 1 and last.is_printing
        return None if quoted else match.end()
    if not line.strip():
        return None
    if prompt:
        return margin if not last and is_known(line, known) else None
    if is_known(line, known):
        return margin
    in_output = last and last.is_printing
    return margin if not in_output and COMMAND_START.match(line, margin) and not NO_COMMAND.match(line) else None


def _lost_its_backslash(command: str, line: str, prompted: bool) -> bool:
    """No command starts so. It stays in the step as typed, since a reader who pastes it is stuck."""
    if not prompted:
        return bool(re.match(r"\s*(--?[a-zA-Z]|&& |\|\|? [a-z])", line))
    is_output = re.search(r"\S {2,}\S|\|$", line) or re.search(r"help|-h\b", command)
    return not is_output and bool(re.match(r"\s+(--?[a-zA-Z]|&& |\|\|? [a-z])", line))


def _command(lines: list[str], first: int, start: int, prompt: re.Pattern[str] | None) -> Typed:
    scanner, typed, last = _Scanner(), [lines[first][start:]], first
    scanner.feed(typed[0])
    marked = bool(prompt) and first + 1 < len(lines) and bool(re.match(r"\s*(>|\.\.\.)( |$)", lines[first + 1]))
    # The shell's own `>` stands under the prompt. One that is set in from there redirects.
    marked = marked and not (typed[0].endswith("\\") and lines[first + 1].find(">") >= start)
    while last + 1 < len(lines):
        line = lines[last + 1]
        if not scanner.waiting and not _lost_its_backslash(typed[0], line, prompted=bool(prompt)):
            break
        if prompt is PROMPT and not scanner.heredocs and re.match(r"\$ \S", line):
            if not scanner.goes_on:
                break
            line = line[2:]
        last += 1
        typed.append(re.sub(r"^\s*(>|\.\.\.)( |$)", "", line) if marked else line)
        scanner.feed(typed[-1])
    text = "\n".join(typed)
    return Typed(text if text.rstrip().endswith("\\") or scanner.heredocs else text.rstrip(), first, last)
