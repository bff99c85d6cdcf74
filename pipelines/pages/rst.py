"""reStructuredText, with Sphinx's code, tab and include directives.

It is read by indentation alone. docutils drops the bodies of directives that it does not know, and its line numbers
are not exact.
"""

import re

from pipelines.pages import limits
from pipelines.pages.components import scope_kind
from pipelines.pages.document import LONGEST_PROSE, Block, Builder, split_lines
from pipelines.pages.includes import Includes, missing

Lines = list[tuple[int, str]]
ADORNMENT = re.compile(r"""([=\-~^"'`#*+_.:<>])\1{2,}\s*$""")
DIRECTIVE = re.compile(r"\.\.\s+([\w:-]+?)\s?::(?:\s+(.*))?$")
BULLET = re.compile(r"(?:[-*+•]|\(?(?:\d{1,3}|#)[.)])\s+(?=\S)")
OPTION = re.compile(r":([\w-]+):(?:\s+(.*))?$")
CODE = {"code": "", "code-block": "", "sourcecode": "", "parsed-literal": "", "prompt": "sh", "console": "console"}
CODE |= {"doctest": "pycon", "testcode": "python", "testoutput": "output", "jupyter-execute": "python"}
CODE |= {"ipython": "python", "plot": "python", "code-tab": "", "substitution-code-block": ""}
UNSEEN = ("toctree", "image", "figure", "raw", "math", "meta", "index", "testsetup", "testcleanup", "contents")


def read(builder: Builder, includes: Includes, path: str, text: str, *, line: int = 1) -> None:
    _Reader(builder, includes, path).read_text(text, line)


def plain(source: str) -> str:
    def role(match: re.Match[str]) -> str:
        if match[1] is not None:
            return f"`{match[1]}`"
        if match[2] in ("file", "command", "code", "program", "samp", "envvar"):
            return f"`{match[3]}`"
        return re.sub(r"\s*<(?!https?://(localhost|127))[^<>]*>$", "", match[3]).replace("<", "").replace(">", "")

    text = re.sub(
        r"``(.+?)``|(?::([\w:-]{1,30}):)?`([^`]+)`_{0,2}", role, source[-2 * LONGEST_PROSE :], flags=re.DOTALL
    )
    return text.replace("**", "")


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip())


def _dedented(lines: Lines) -> Lines:
    margin = min((_indent(text) for _, text in lines if text.strip()), default=0)
    return [(number, text[margin:]) for number, text in lines]


def _end_of_indent(lines: Lines, start: int, margin: int = 1) -> int:
    while start < len(lines) and (not lines[start][1].strip() or _indent(lines[start][1]) >= margin):
        start += 1
    return start


class _Reader:
    def __init__(self, builder: Builder, includes: Includes, path: str) -> None:
        self.builder, self.includes, self.path = builder, includes, path
        self.styles: list[tuple[str, bool]] = []
        self.depth = 0

    def read_text(self, text: str, first: int) -> None:
        lines = [re.sub(r"^[ \t]+", lambda blank: blank[0].expandtabs(), line) for line in split_lines(text)]
        self._body(list(enumerate(lines, first)))

    def _body(self, lines: Lines, listed: bool = False) -> None:
        self.depth += 1
        limits.check(self.depth, limits.NESTING, "levels of nesting", self.path)
        lines, at = _dedented(lines), 0
        while at < len(lines):
            at = self._element(lines, at, listed and at == 0)
        self.depth -= 1

    def _element(self, lines: Lines, at: int, listed: bool) -> int:
        """Reads what starts at this line, and returns the index after it."""
        number, text = lines[at]
        if not text.strip():
            return at + 1
        if end := self._title(lines, at):
            return end
        end = _end_of_indent(lines, at + 1)
        if _indent(text):
            self._body(lines[at:end])
        elif directive := DIRECTIVE.match(text.rstrip()[:1000]):
            self._directive(directive[1].lower(), directive[2] or "", _dedented(lines[at + 1 : end]), number)
        elif text.startswith(".. _"):
            self.builder.anchor(text[4:].strip("`: "))
        elif text.startswith(".. ") or text.rstrip() == "..":
            self.builder.comment(text[2:])
        elif bullet := BULLET.match(text):
            rest = [(n, each[min(bullet.end(), _indent(each)) :]) for n, each in lines[at + 1 : end]]
            self._body([(number, text[bullet.end() :]), *rest], listed=True)
        else:
            return self._paragraph(lines, at, listed)
        return end

    def _title(self, lines: Lines, at: int) -> int:
        texts = [text for _, text in lines[at : at + 3]] + ["", ""]
        over = bool(ADORNMENT.match(texts[0]))
        title, under = texts[over], texts[over + 1]
        if not (title.strip() and ADORNMENT.match(under)) or (not over and _indent(title)):
            return at + 1 if over else 0
        if (style := (under[0], over)) not in self.styles:
            self.styles.append(style)
        self.builder.heading(self.styles.index(style) + 1, plain(title))
        return at + 2 + over

    def _paragraph(self, lines: Lines, at: int, listed: bool) -> int:
        session = lines[at][1].startswith((">>>", "$ "))
        end = at + 1
        while end < len(lines) and lines[end][1].strip() and (session or not _indent(lines[end][1])):
            end += 1
        if session:
            self._code(lines[at:end])
            return end
        source = "\n".join(text for _, text in lines[at:end]).rstrip()
        self.builder.prose(plain(re.sub(r"::$", ":", source)), self.path, lines[at][0], source=source, listed=listed)
        if not source.endswith("::"):
            return end
        after = _end_of_indent(lines, end)
        self._code(lines[end:after])
        return after

    def _code(self, lines: Lines, language: str = "", caption: str = "") -> None:
        if lines:
            text = "\n".join(text for _, text in _dedented(lines))
            self.builder.block(Block(text=text, file=self.path, line=lines[0][0], language=language, caption=caption))

    def _directive(self, name: str, argument: str, body: Lines, number: int) -> None:
        options: dict[str, str] = {}
        for _, text in body:
            if not (option := OPTION.match(text.strip())):
                break
            options[option[1]] = option[2] or ""
        body = body[len(options) :]
        if name in ("include", "literalinclude", "mdinclude"):
            self._include(name, argument, options, number)
        elif name in CODE and "hide" not in options:
            scope = self.builder.enter("tab", argument) if name == "code-tab" else None
            language = CODE[name] if name.startswith(("test", "doctest", "plot")) else argument.lower() or CODE[name]
            self._code(body, language.partition(" ")[0], plain(options.get("caption", "")))
            if scope:
                self.builder.leave(scope)
        elif name not in UNSEEN and name not in CODE:
            self._container(name, argument, body, number)

    def _container(self, name: str, argument: str, body: Lines, number: int) -> None:
        kind = "note" if name.startswith(("version", "deprecated")) else scope_kind(name)
        if kind == "other" and name.endswith((":example", "-example")):
            self._code(body)
            return
        if kind == "other":
            # A card's title is read like a line above its contents.
            title = [(number, argument), (number, "")] if name.startswith(("grid-item", "card")) else []
            self._body([*title, *body])
            return
        label = plain(argument)
        scope = self.builder.enter(kind, f"{name} {label}" if kind == "note" else label, folded=kind == "details")
        self._body([(number, argument), *body] if kind == "note" and name != "admonition" else body)
        self.builder.leave(scope)

    def _include(self, directive: str, name: str, options: dict[str, str], number: int) -> None:
        if name.startswith("<"):
            return
        if "start-line" in options or "end-line" in options:
            start = options.get("start-line", "0")
            options["lines"] = f"{int(start) + 1 if start.isdecimal() else 1}-{options.get('end-line', '')}"
        found = self.includes.find(name, self.path, options)
        if found is None:
            self.builder.block(missing(name, self.path, number))
        elif directive == "literalinclude" or "literal" in options or "code" in options:
            caption = options.get("caption") or (name.rpartition("/")[2] if "caption" in options else "")
            self.builder.block(found.as_block(options.get("language") or options.get("code", ""), plain(caption)))
        else:
            with self.includes.inside(found.path):
                if found.path.endswith(".md"):
                    from pipelines.pages import markdown

                    markdown.read(self.builder, self.includes, found.path, found.text, line=found.line)
                else:
                    outer, self.path = self.path, found.path
                    self.read_text(found.text, found.line)
                    self.path = outer
