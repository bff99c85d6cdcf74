"""Markdown templates, and the filters that keep other people's text as text."""

import re
from decimal import Decimal
from functools import cache
from urllib.parse import quote

from jinja2 import Environment

from pipelines.text import UNPRINTABLE
from reports.templating import new_environment

ZERO_WIDTH = "\u200b"
# An underscore inside a word and a dollar before a digit mean nothing, and read better bare.
MARKUP = re.compile(r"[\\`*\[\]<>|~]|&(?=#?\w+;)|\$(?!\d)|(?<![^\W_])_|_(?![^\W_])|(?<= )#(?=#*$)")
BLOCK_START = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[#+=-]))")
MENTION = re.compile(r"(?<![A-Za-z0-9])@(?=\w)")


def _plain(value: object) -> str:
    text = "" if value is None else format(value, "f") if isinstance(value, Decimal) else str(value)
    return UNPRINTABLE.sub("\ufffd", text.replace("\r\n", "\n"))


def _ticks(text: str, at_least: int) -> str:
    return "`" * max([at_least, *(len(run) + 1 for run in re.findall("`+", text))])


def no_mentions(value: object) -> str:
    """Text in which `@name` notifies nobody."""
    return MENTION.sub(f"@{ZERO_WIDTH}", _plain(value))


def inline(value: object) -> str:
    """One line of prose with no markup, HTML or mention, safe at the start of a line and in a table."""
    text = MARKUP.sub(r"\\\g<0>", " ".join(no_mentions(value).split()))
    return BLOCK_START.sub(r"\1\\", text)


def code(value: object) -> str:
    """A code span on one line."""
    text = _plain(value).replace("\n", " ").strip()
    ticks, pad = _ticks(text, 1), " " if "`" in text else ""
    return f"{ticks}{pad}{text}{pad}{ticks}" if text else ""


def code_cell(value: object) -> str:
    """A code span in a table, where even a quoted bar would end the cell."""
    return code(value).replace("|", "\\|")


def fence(value: object, language: str = "") -> str:
    """A code block that nothing in it can close. It belongs at the start of a line."""
    text = _plain(value).rstrip("\n")
    ticks = _ticks(text, 3)
    return f"{ticks}{re.sub(r'[^A-Za-z0-9+-]', '', language)}\n{text}\n{ticks}"


def link(value: object, url: str | None) -> str:
    """A link to a web page, a file or a relative path. Any other address leaves only the text."""
    if not url or not re.match(r"(?:https?|file)://|[^:]*$", url):
        return inline(value)
    return f"[{inline(value)}]({quote(url, safe=':/?#@!$&+,;=%')})"


@cache
def environment() -> Environment:
    templates = new_environment()
    filters = (no_mentions, inline, code, code_cell, fence, link)
    templates.filters.update({function.__name__: function for function in filters}, cell=inline)
    return templates


def render(template: str, /, **values: object) -> str:
    """Fill `reports/templates/TEMPLATE`. Nothing is escaped unless the template applies a filter."""
    return environment().get_template(template).render(values)
