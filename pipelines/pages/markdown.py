"""Markdown and MDX, with the tabs, admonitions and includes of MkDocs, Docusaurus, MyST and their like."""

import re
import textwrap

from markdown_it.token import Token

from pipelines.pages import limits
from pipelines.pages.components import Components, scope_kind
from pipelines.pages.document import Block, Builder, Scope, split_lines
from pipelines.pages.includes import Excerpt, Includes, missing
from pipelines.pages.markdown_rules import parser
from pipelines.pages.markdown_text import attributes, fence_info, plain

INCLUDE = re.compile(
    r"""(?:-+8<-+\s+["'](?P<snippet>[^"']+)["']"""
    r"""|\{[!*]>?\s*(?P<bang>[^\s!]+).*[!*]\}"""
    r"""|\{%-?\s*include(?:-markdown|_relative)?\s+["']?(?P<liquid>[^\s"']+)(?:[^%]*%\})?.*"""
    r"""|\{\{#include\s+(?P<book>[^\s}]+)\s*\}\}"""
    r"""|<<<\s+(?P<press>[^\s{#]+).*)\s*$"""
)
PAGE_SUFFIXES = (".md", ".mdx", ".markdown")
CODE_DIRECTIVES = ("code", "code-block", "sourcecode", "code-cell", "doctest", "testcode", "prompt")


def read(builder: Builder, includes: Includes, path: str, text: str, *, mdx: bool = False, line: int = 1) -> None:
    lines = split_lines(text)
    if line == 1 and lines[0].strip() == "---":
        end = next((index for index, each in enumerate(lines[1:200], 1) if each.strip() == "---"), 0)
        if end and re.match(r"[\w-]+:|#|$", lines[1]):
            title = re.search(r"^title:(.+)", "\n".join(lines[:end]), re.MULTILINE)
            if title and not builder.document.title:
                builder.heading(0, title[1].strip(" \"'"))
            lines[: end + 1] = [""] * (end + 1)
    _Reader(builder, includes, path).read("\n".join(lines), line, mdx)


class _Reader:
    def __init__(self, builder: Builder, includes: Includes, path: str) -> None:
        self.builder, self.includes, self.path = builder, includes, path
        self.components = Components(builder, path, self._include)
        self.indented: list[Scope] = []
        self.marked: list[Scope] = []
        self.depth = 0

    def read(self, text: str, first_line: int, mdx: bool) -> None:
        self.depth += 1
        self._tokens(parser().parse(text, {"mdx": mdx}), first_line)
        self.depth -= 1

    def _tokens(self, tokens: list[Token], first_line: int) -> None:
        for index, token in enumerate(tokens):
            limits.check(token.level // 2 + self.depth - 1, limits.NESTING, "levels of nesting", self.path)
            line = first_line + (token.map[0] if token.map else 0)
            match token.type:
                case "inline" if tokens[index - 1].type == "heading_open":
                    self._heading(int(tokens[index - 1].tag[1]), token.content)
                case "inline":
                    self._paragraph(token.content, line, tokens[index - 2].type == "list_item_open")
                case "fence":
                    self._fence(token.info, token.content, line + 1)
                case "code_block":
                    self._indented_code(token.content, line)
                case "container_open" | "blockquote_open":
                    self.indented.append(self._container(token.info))
                case "container_close" | "blockquote_close":
                    self.builder.leave(self.indented.pop())
                case "marker":
                    self._marker(token.content, line)
                case "tags":
                    self.components.read(token.content, line)

    def _heading(self, level: int, source: str) -> None:
        anchor = re.search(r"\{[:\s]*#([\w-]+)[^{}]*\}\s*$", source[:500])
        self.builder.heading(level, plain(source[: anchor.start()] if anchor else source), anchor[1] if anchor else "")

    def _paragraph(self, source: str, line: int, listed: bool) -> None:
        if source.startswith(("```", "$ ")) and "\n" not in source and source.count("`") in (0, 6):
            self.builder.block(Block(text=source.strip("` "), file=self.path, line=line))
            return
        self.builder.prose(plain(source), self.path, line, source=source, listed=listed)
        self.components.close_those_in(source)

    def _indented_code(self, text: str, line: int) -> None:
        text = textwrap.dedent(text)
        if marked := re.match(r":::([\w+-]+)\n", text):
            self._code(text[marked.end() :], line + 1, marked[1].lower(), "")
        else:
            self._code(text, line, "", "")

    def _fence(self, info: str, text: str, line: int) -> None:
        if directive := re.match(r"\{([\w:-]+)\}\s*(.*)", info.strip()):
            self._directive(directive[1], directive[2], text, line)
        elif info.strip() == "mdx-code-block":
            self.read(text, line, mdx=True)
        elif not text.strip() and (name := attributes(info).get("file")):
            self._include(name, line - 1, *fence_info(info))
        else:
            self._code(text, line, *fence_info(info))

    def _code(self, text: str, line: int, language: str, caption: str) -> None:
        if len(text) < 500 and (match := INCLUDE.match(text.strip())):
            self._include(match[match.lastgroup or 0], line, language or "text", caption)
            return
        if language in ("package-install", "npm") and not text.startswith(("npm ", "npx ")):
            text = f"npm install {text}"
        self.builder.block(Block(text=text, file=self.path, line=line, language=language, caption=caption))

    def _directive(self, name: str, argument: str, text: str, line: int) -> None:
        """A MyST directive in a fence."""
        head = re.match(r"---\n(?:.*\n)*?---\n|(?::[\w-]+:.*\n)*", text)
        assert head
        options = dict(re.findall(r"^:?([\w-]+): *(.*)", head[0], re.MULTILINE))
        body, start = text[head.end() :], line + head[0].count("\n")
        if name in ("include", "literalinclude"):
            language = options.get("language", "text") if name == "literalinclude" else ""
            self._include(argument, line - 1, language, options.get("caption", ""), options)
        elif name in CODE_DIRECTIVES or name in ("python", "bash", "r"):
            language = argument or ("python" if name in ("doctest", "testcode", "code-cell") else name)
            self._code(body, start, "" if language in CODE_DIRECTIVES else language.lower(), options.get("caption", ""))
        elif name == "eval-rst":
            from pipelines.pages import rst

            rst.read(self.builder, self.includes, self.path, body, line=start)
        elif name != "toctree":
            scope = self._enter(name, argument)
            read(self.builder, self.includes, self.path, body, line=start)
            self.builder.leave(scope)

    def _enter(self, name: str, title: str) -> Scope:
        kind = scope_kind(name)
        label = plain(title).strip("\"' ")
        return self.builder.enter(kind, f"{name} {label}" if kind == "note" else label, folded=kind == "details")

    def _container(self, opening: str) -> Scope:
        mark, _, rest = opening.partition(" ")
        if mark.startswith("==="):
            return self._enter("tab", re.sub(r":[\w-]+:", "", rest))
        if mark.startswith(("???", "[^")):
            return self.builder.enter("details", rest.replace('"', ""), folded=mark != "???+")
        return self.builder.enter("note", opening.lstrip("! ").replace('"', "") or "quote")

    def _marker(self, text: str, line: int) -> None:
        if match := INCLUDE.match(text):
            ranges = re.search(r"\bln\[([\d:,]+)\]", text)
            options = {"lines": ranges[1] if ranges else ""}
            named = attributes(text)
            options |= {"start-after": named.get("start", ""), "end-before": named.get("end", "")}
            self._include(match[match.lastgroup or 0], line, "", named.get("title", ""), options)
        elif match := re.match(r"""import\s+(\w+)\s+from\s+['"](.+?)['"]""", text):
            self.components.imported[match[1]] = match[2]
        elif match := re.match(r"\(([\w-]+)\)=", text):
            self.builder.anchor(match[1])
        elif re.fullmatch(r"[:/]+|\{[{%<\s-]+(/|end)(tab|hint|code-?tab)\w*[\s%>}-]+", text):
            if self.marked:
                self.builder.leave(self.marked.pop())
        elif match := re.match(r"[:/]+\s*\{?([\w-]+)\}?[\s|\[]*([^\]]*)|\{[{%<\s-]+(tabs?|hint)\b(.*)", text):
            named = attributes(match[4] or "")
            title = match[2] or named.get("title") or named.get("name") or named.get("header") or match[4] or ""
            # `::: package.module` asks for generated API docs, and is never closed.
            if not title.startswith("."):
                self.marked.append(self._enter(match[1] or match[3], title.strip(" %>}")))

    def _include(
        self, name: str, line: int, language: str = "", caption: str = "", options: dict[str, str] | None = None
    ) -> None:
        """With no `language`, a Markdown file is read as a part of the page. `text` goes by the file's suffix."""
        name, _, part = name.partition(":") if "://" not in name else (name, "", "")
        if part:
            options = {"lines" if re.fullmatch(r"[\d:,]+", part) else "section": part}
        found = self.includes.find(name, self.path, options)
        if found is None:
            self.builder.block(missing(name, self.path, line))
        elif not language and found.path.endswith(PAGE_SUFFIXES):
            self._page(found)
        else:
            self.builder.block(found.as_block("" if language == "text" else language, caption))

    def _page(self, found: Excerpt) -> None:
        with self.includes.inside(found.path):
            read(self.builder, self.includes, found.path, found.text, mdx=found.path.endswith("x"), line=found.line)
