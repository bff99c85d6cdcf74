"""CommonMark's block parser, taught the syntax that docs generators add to it."""

import re
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, code, paragraph

from pipelines.pages import limits

INDENTED_CONTAINER = re.compile(r"""(?:(?:!!!|\?\?\?\+?)\s*[\w"]|===[+!]{0,2}\s+["']|\[\^[^\]]+\]:)""")
MARKER_LINE = re.compile(r""":{3,}|/{3,}(\s|$)|-+8<-+|\{[%!*]|\{\{[<%#]|<<<\s|\([\w-]+\)=$|import\s.+\sfrom\s+['"]""")
TAG_START = re.compile(r"</?([A-Za-z][\w.-]*)(?=[\s/>]|$)")
PHRASING = frozenset({"a", "b", "i", "em", "strong", "code", "kbd", "span", "small", "abbr", "sup", "sub", "tt"})
RAW_ENDS = {"<!--": "-->", "{/*": "*/}", "<pre": "</pre>", "<script": "</script>", "<style": "</style>"}
RAW_START = re.compile(r"<!--|\{/\*|<(?:pre|script|style)(?=[\s>]|$)")
WHOLE_TAG = re.compile(r"""<(?:[^>"'{]|"[^"]*"|'[^']*'|\{(?:[^{}]|\{[^{}]*\})*\})*+>""")
LONGEST_TAG_LINES = 40


@cache
def parser() -> MarkdownIt:
    # With `code` off, the other rules accept any indentation, as MDX does. `_indented_code` stands in for it.
    markdown = MarkdownIt("commonmark", {"maxNesting": 2 * limits.NESTING + 8})
    markdown.disable(["code", "html_block", "inline", "text_join"])
    interrupts = ["paragraph", "reference", "blockquote"]
    markdown.block.ruler.before("fence", "indented_code", _indented_code)
    for rule in (_container, _marker, _tags):
        markdown.block.ruler.before("fence", rule.__name__, rule, {"alt": interrupts})
    markdown.block.ruler.at("paragraph", _paragraph)
    return markdown


def _text(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]


def _indented_code(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    if state.sCount[start] - state.blkIndent < 4 or state.env.get("mdx") or state.env.get("components"):
        return False
    text = _text(state, start)
    if text.startswith(("```", "~~~", "<")) or INDENTED_CONTAINER.match(text):
        return False
    state._code_enabled = True
    code(state, start, end, silent)
    state._code_enabled = False
    return True


def _paragraph(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """CommonMark lets no deeply indented line end a paragraph, but inside components every fence is one."""
    outer = state.lineMax
    for line in range(start + 1, outer):
        deep = state.sCount[line] - state.blkIndent > 3
        if state.isEmpty(line) or not deep:
            break
        if re.match(r"```[^`]*$|~~~|</?[A-Z]|:::", _text(state, line)):
            state.lineMax = line
            break
    paragraph(state, start, end, silent)
    state.lineMax = outer
    return True


def _container(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """An admonition, a content tab or a footnote: one line, then an indented body."""
    text = _text(state, start)
    if not INDENTED_CONTAINER.match(text):
        return False
    if silent:
        return True
    body, last = [], start + 1
    while last < end and (state.isEmpty(last) or state.sCount[last] > state.sCount[start]):
        body += [] if state.isEmpty(last) else [state.sCount[last]]
        last += 1
    token = state.push("container_open", "", 1)
    token.info, token.map = text, [start, last]
    outer = state.blkIndent, state.lineMax
    state.blkIndent, state.lineMax = min([state.sCount[start] + 4, *body]), last
    state.md.block.tokenize(state, start + 1, last)
    state.blkIndent, state.lineMax = outer
    state.push("container_close", "", -1)
    state.line = last
    return True


def _marker(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    text = _text(state, start).rstrip()
    if not MARKER_LINE.match(text[:2000]):
        return False
    if not silent:
        token = state.push("marker", "", 0)
        token.content, token.map, state.line = text[:2000], [start, start + 1], start + 1
    return True


def _tags(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A line of HTML or JSX. Unlike CommonMark's HTML block, it does not swallow the Markdown that follows."""
    text = _text(state, start)
    raw, tag = RAW_START.match(text), TAG_START.match(text)
    if not raw and (not tag or (tag[1] in PHRASING and "<pre" not in text)):
        return False
    if silent:
        return True
    closing = RAW_ENDS[raw[0]] if raw else "</pre>" if re.search(r"<pre[\s>]", text) else None
    last = _line_with(state, start, end, closing) if closing else _end_of_tag(state, start, end)
    token = state.push("tags", "", 0)
    token.content = state.getLines(start, last + 1, state.sCount[start], False)
    token.map, state.line = [start, last + 1], last + 1
    for slash, whole in re.findall(r"<(/?)((?:[A-Z]\w*|details)\b[^<>]*)>", token.content):
        if not whole.endswith("/") and not whole.startswith("details"):
            state.env["components"] = max(0, state.env.get("components", 0) + (-1 if slash else 1))
    return True


def _line_with(state: StateBlock, start: int, end: int, closing: str) -> int:
    unclosed = state.env.setdefault("unclosed", set())
    if closing not in unclosed:
        for line in range(start, end):
            if closing in _text(state, line):
                return line
        unclosed.add(closing)
    return start


def _end_of_tag(state: StateBlock, start: int, end: int) -> int:
    text = ""
    for line in range(start, min(end, start + LONGEST_TAG_LINES)):
        text += _text(state, line)[:2000] + "\n"
        if ">" in _text(state, line) and WHOLE_TAG.match(text):
            return line
    return start
