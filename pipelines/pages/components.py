"""HTML tags and JSX components between the paragraphs of a Markdown page."""

import html
import re
import textwrap
from collections.abc import Callable

from pipelines.pages.document import Block, Builder, Scope, ScopeKind
from pipelines.pages.markdown_rules import WHOLE_TAG
from pipelines.pages.markdown_text import attributes, plain

KINDS: dict[ScopeKind, str] = {
    "tabs": "tabs tabset tabgroup codetabs",
    "code_group": "codegroup",
    "tab": "tab tabitem tabstab grouptab codetab tabpanel codegroupitem",
    "details": "details accordion dropdown collapse collapsible expandable toggle spoiler",
    "note": "note tip info hint warning caution danger important attention error callout admonition aside seealso",
}
KIND_OF = {name: kind for kind, names in KINDS.items() for name in names.split()}
TAG = re.compile(r"<(/?)([A-Za-z][\w.-]*)")
PACKAGE_COMMANDS = {"add": "npm install", "create": "npm create", "run": "npm run", "exec": "npx", "dlx": "npx"}


def scope_kind(name: str) -> ScopeKind:
    return KIND_OF.get(re.sub(r"[^a-z]", "", name.lower()), "other")


class Components:
    def __init__(self, builder: Builder, path: str, include: Callable[[str, int, str, str], None]) -> None:
        self.builder, self.path, self.include = builder, path, include
        self.imported: dict[str, str] = {}
        self.open: list[tuple[str, Scope]] = []

    def read(self, source: str, line: int) -> None:
        if source.startswith(("<!--", "{/*")):
            self.builder.comment(re.sub(r"^(<!--|\{/\*)|(-->|\*/\}).*", "", source[:1000].replace("\n", " ")))
        elif re.search(r"<pre[\s>]", source):
            from pipelines.pages import html_page

            html_page.read(self.builder, self.path, source, line=line)
        elif not source.startswith(("<script", "<style")):
            self._tags(source[:8000], line)

    def close_those_in(self, source: str) -> None:
        for name in re.findall(r"</([A-Za-z][\w.-]*)>", source):
            self._close(name)

    def _tags(self, source: str, line: int) -> None:
        if heading := re.match(r"<h([1-6])\b[^>]*>(.*)", source, re.DOTALL):
            self.builder.heading(int(heading[1]), plain(heading[2]))
            return
        if self._code(source, line):
            return
        for tag in TAG.finditer(source):
            if not tag[1] and (whole := WHOLE_TAG.match(source, tag.start())):
                self._open(tag[2], whole[0], line)
        text = plain(WHOLE_TAG.sub(lambda tag: tag[0] if re.match("</?code>", tag[0]) else "", source))
        if "<summary" in source and self.builder.scopes:
            self.builder.scopes[-1].label = " ".join(text.split())
        else:
            self.builder.prose(text, self.path, line, source=source)
        self.close_those_in(source)

    def _code(self, source: str, line: int) -> bool:
        """A code block that is written as a component."""
        if not (whole := re.match(r"<Code(?:Block)?\b[^>]*>", source)):
            return False
        named = attributes(whole[0])
        language, caption = named.get("language") or named.get("lang", ""), named.get("title", "")
        inner = source[whole.end() :].partition("</Code")[0].strip(" ")
        if (name := inner.strip("{} \n") or named.get("code", "").strip("{")) in self.imported:
            self.include(re.sub(r"^.*!|\?raw$", "", self.imported[name]), line, language or "text", caption)
        elif text := re.sub(r"^\s*\{`|`\}\s*$", "", inner) or named.get("code", ""):
            text = textwrap.dedent(html.unescape(text))
            self.builder.block(Block(text=text, file=self.path, line=line, language=language, caption=caption))
        return True

    def _open(self, name: str, tag: str, line: int) -> None:
        named, kind = attributes(tag), scope_kind(name)
        label = next((named[key] for key in ("label", "title", "value", "name", "type") if key in named), "")
        if self.imported.get(name, "").endswith((".md", ".mdx")):
            self.include(self.imported[name], line, "", "")
        elif name.startswith("PackageManager") and "pkg" in named:
            words = [PACKAGE_COMMANDS.get(named.get("type", "add")), "--save-dev" * bool(re.search(r"\sdev\b", tag))]
            text = " ".join(filter(None, [*words, named["pkg"], named.get("args")]))
            self.builder.block(Block(text=text, file=self.path, line=line, language="sh"))
        elif name == "Step" and label:
            self.builder.prose(label + ".", self.path, line)
        elif kind != "other" and not tag.endswith("/>"):
            folded = kind == "details" and not re.search(r"\s(open|defaultOpen)\b", tag)
            label = f"{name} {label}" if kind == "note" else label
            self.open.append((name, self.builder.enter(kind, label, folded=folded)))

    def _close(self, name: str) -> None:
        for index in reversed(range(len(self.open))):
            if self.open[index][0] == name:
                self.builder.leave(self.open[index][1])
                del self.open[index:]
                return
