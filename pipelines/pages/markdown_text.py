"""The small languages inside Markdown: inline markup, and attributes on a fence or a tag."""

import html
import re

from pipelines.pages.document import LONGEST_PROSE

CODE_SPAN = re.compile(r"(?<!`)(`{1,3})(?!`)(.+?)(?<!`)\1(?!`)|<(?:code|kbd|tt)>(.*?)</(?:code|kbd|tt)>", re.DOTALL)
LOCAL_HOST = r"https?://(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])"
ATTRIBUTE = re.compile(r"""([\w:-]{1,40})=(?:"([^"]*)"|'([^']*)'|\{\s*["'`]([^}]*?)["'`]\s*\}|([^\s}>]+))""")
CAPTION_KEYS = ("title", "filename", "caption", "name", "label", "tab", "file", "path")
FENCE_FLAGS = re.compile(
    r"\{[\d,\s-]*\}|\b(showLineNumbers|npm2yarn|linenums|expandable|copy|lines|wrap|twoslash|live|nocopy|no-run)\b"
)


def plain(source: str) -> str:
    """A paragraph as it reads, with code in single backticks and links to local addresses spelled out."""
    spans: list[str] = []

    def hold(match: re.Match[str]) -> str:
        spans.append((match[2] or html.unescape(match[3] or "")).strip())
        return f"\0{len(spans) - 1}\0"

    text = CODE_SPAN.sub(hold, source[-2 * LONGEST_PROSE :].replace("\0", ""))
    text = re.sub(r"!\[[^\[\]]*\](\([^()]*\)|\[[^\[\]]*\])", "", text)
    text = re.sub(rf"\[([^\[\]]*)\]\(({LOCAL_HOST}[^()\s]*)[^()]*\)", r"\1 \2 ", text)
    text = re.sub(r"\[([^\[\]]*)\](\([^()]*\)|\[[^\[\]]*\])", r"\1", text)
    text = re.sub(r"<(https?://[^<>\s]+)>", r"\1", text)
    text = re.sub(
        r"</?[A-Za-z][^<>]*>|<!--.*?-->|\{[\w:-]+\}(?=\0)|\*{1,3}|(?<!\w)_{1,2}(?!\w*__\.)|_{1,2}(?![\w.])", "", text
    )
    text = re.sub(r"\\([_*\[\]#.<>-])", r"\1", html.unescape(text))
    return re.sub(r"\0(\d+)\0", lambda match: f"`{spans[int(match[1])]}`", text)


def attributes(text: str) -> dict[str, str]:
    return {match[1]: next(filter(None, match.groups()[1:]), "") for match in ATTRIBUTE.finditer(text[:2000])}


def fence_info(info: str) -> tuple[str, str]:
    """The language and the caption in what follows a fence's backticks."""
    info = info[:500].strip()
    named = attributes(info)
    caption = next((named[key] for key in CAPTION_KEYS if named.get(key)), "")
    rest = FENCE_FLAGS.sub("", ATTRIBUTE.sub("", info)).strip()
    match = re.match(r"\{?\s*\.?([\w+#./-]*)[:,]?(.*)", rest, re.DOTALL)
    language, rest = (match[1], match[2].strip(" {}[]\"'")) if match else ("", "")
    if "." in language.strip(".") and not caption:
        language, caption = language.rpartition(".")[2], language
    only_classes = rest.startswith((".", "#")) and "/" not in rest and " " in rest
    return language.lower(), caption or ("" if only_classes else rest)
