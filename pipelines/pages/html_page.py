"""HTML as docs generators write it. The standard parser is used because it alone reports source lines."""

import re
from dataclasses import dataclass, field
from html.parser import HTMLParser

from pipelines.pages.document import Block, Builder, Scope

VOID = frozenset(["area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"])
INLINE = frozenset(
    [
        "a",
        "abbr",
        "b",
        "cite",
        "code",
        "em",
        "i",
        "kbd",
        "mark",
        "samp",
        "small",
        "span",
        "strong",
        "sub",
        "sup",
        "tt",
        "u",
        "var",
    ]
)
UNSEEN = frozenset(
    ["script", "style", "nav", "footer", "svg", "template", "noscript", "select", "title", "textarea", "button"]
)
UNSEEN_CLASS = re.compile(
    r"(^| )(headerlink|hash-link|linenos?|linenodiv|lineno|line-number|sr-only"
    r"|sphinxsidebar|md-sidebar|toc|prompt|copybutton|lang)( |$)"
)
LANGUAGE = re.compile(r"(?:^| )(?:language|lang|highlight-source|highlight|sourceCode)[- ]([\w+-]+)")
CAPTION = re.compile(r"(?i)(^| )(filename|caption-text|code-?block-?title\S*|code-title|rehype-code-title)( |$)")
LABEL = re.compile(r"(^| )(sd-tab-label|tab-label|sphinx-tabs-tab|tabs__item)( |$)")
PANEL = re.compile(r"(^| )(tabbed-block|sd-tab-content|tab-content|sphinx-tabs-panel|tab-pane)( |$)")
NOTE = re.compile(r"(^| )(admonition|theme-admonition|callout|markdown-alert|custom-block)( |$)")
DEEPEST = 500


@dataclass
class _Element:
    tag: str
    part: str = ""
    """What its text is: `unseen`, `code`, `heading`, `caption`, `label` or `summary`. Children inherit it."""
    starts: bool = False
    language: str = ""
    anchor: str = ""
    scope: Scope | None = None
    breaks: bool = False


@dataclass
class _Text:
    parts: list[str] = field(default_factory=list)
    line: int = 0


def read(builder: Builder, path: str, text: str, *, line: int = 1) -> None:
    reader = _Reader(builder, path, line)
    # The standard parser gives up on a marked section that it does not know.
    reader.feed(re.sub(r"\r\n?", "\n", text).replace("<![", "<!-["))
    # Closing the parser on a tag that never ends takes time by the square of its length.
    if not reader.rawdata.startswith("<"):
        reader.close()
    while reader.open[1:]:
        reader.pop()
    reader.end_paragraph()


class _Reader(HTMLParser):
    def __init__(self, builder: Builder, path: str, first_line: int) -> None:
        super().__init__()
        self.builder, self.path, self.shift = builder, path, first_line - 1
        self.open = [_Element("")]
        self.text = _Text()
        self.labels: list[str] = []
        self.caption = self.language = ""

    @property
    def line(self) -> int:
        return self.getpos()[0] + self.shift

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        named, outer = {name: value or "" for name, value in attrs}, self.open[-1]
        classes = named.get("class", "")[:500]
        if tag == "br" and outer.part != "unseen":
            self.text.parts.append("\n")
        if tag in VOID or len(self.open) > DEEPEST:
            return
        found = LANGUAGE.search(classes)
        language = (
            named.get("data-language")
            or named.get("data-lang")
            or (found[1] if found else "")
            or (named.get("lang", "") if tag == "pre" else "")
        )
        part = self._part(tag, classes, named, outer.part)
        element = _Element(
            tag,
            part,
            part != outer.part and part != "unseen",
            language or outer.language,
            named.get("id") or (outer.anchor if outer.tag in ("section", "div") else ""),
        )
        if not outer.part and (tag not in INLINE or element.starts):
            self.end_paragraph()
        if part == "code":
            self.language = element.language if element.starts or language else self.language
            element.breaks = tag == "div" or bool(re.search(r"(^| )(line|token-line|code-line)( |$)", classes))
            if element.breaks and self.text.parts and not self.text.parts[-1].endswith("\n"):
                self.text.parts.append("\n")
        elif not part:
            element.scope = self._scope(tag, classes, named)
            self.text.parts += ["`"] if tag in ("code", "tt", "kbd") else []
        self.open.append(element)

    def _part(self, tag: str, classes: str, named: dict[str, str], outer: str) -> str:
        is_label = tag == "label" or named.get("role") == "tab" or LABEL.search(classes)
        if outer == "unseen" or (
            (tag in UNSEEN or UNSEEN_CLASS.search(classes))
            and not is_label
            and not (outer == "code" and "prompt" in classes)
        ):
            return "unseen"
        if outer:
            return outer
        if tag == "pre":
            return "code"
        if re.fullmatch(r"h[1-6]", tag):
            return "heading"
        if tag == "figcaption" or CAPTION.search(classes):
            return "caption"
        if is_label:
            return "label" if tag != "label" or "tab" in classes + named.get("for", "") else "unseen"
        return "summary" if tag == "summary" else ""

    def _scope(self, tag: str, classes: str, named: dict[str, str]) -> Scope | None:
        if (named.get("role") == "tabpanel" or PANEL.search(classes)) and self.labels:
            return self.builder.enter("tab", self.labels.pop(0))
        if tag == "details":
            return self.builder.enter("details", folded="open" not in named)
        if tag == "blockquote" or NOTE.search(classes):
            return self.builder.enter("note", classes)
        if re.search(r"(^| )(output_area|nboutput|cell_output|jp-OutputArea|sphx-glr-script-out)( |$)", classes):
            self.caption = "output"
        return None

    def handle_endtag(self, tag: str) -> None:
        if any(element.tag == tag for element in self.open):
            while self.pop().tag != tag:
                pass

    def pop(self) -> _Element:
        element = self.open[-1]
        if element.starts:
            self._finish(element)
        elif not element.part and element.tag in ("code", "tt", "kbd"):
            self.text.parts.append("`")
        elif not element.part and element.tag not in INLINE:
            self.end_paragraph()
        if element.scope:
            self.builder.leave(element.scope)
        return self.open.pop()

    def _finish(self, element: _Element) -> None:
        text, line, self.text = "".join(self.text.parts).replace("\xa0", " "), self.text.line or self.line, _Text()
        if element.part == "code":
            language = {"default": "", "notranslate": ""}.get(self.language, self.language).lower()
            self.builder.block(
                Block(
                    text=text, file=self.path, line=line, last_line=self.line, language=language, caption=self.caption
                )
            )
            self.caption = ""
        elif element.part == "heading":
            self.builder.heading(int(element.tag[1]), text.strip("¶#\u200b \n"), element.anchor)
            self.labels = []
        elif element.part == "caption":
            self.caption = text.strip()
        elif element.part == "label":
            self.labels.append(text.strip())
        elif self.builder.scopes:
            self.builder.scopes[-1].label = " ".join(text.split())[:300]

    def handle_data(self, data: str) -> None:
        if self.open[-1].part != "unseen":
            self.text.line = self.text.line or self.line
            self.text.parts.append(data)

    def handle_comment(self, data: str) -> None:
        self.builder.comment(data)

    def end_paragraph(self) -> None:
        text, line, self.text = "".join(self.text.parts), self.text.line, _Text()
        listed = any(element.tag == "li" for element in self.open[-2:])
        self.builder.prose(text, self.path, line or self.line, source=text, listed=listed)
