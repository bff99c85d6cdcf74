"""What a site sends in place of the page: an error, a login form, or a shell for JavaScript to fill."""

import re
from urllib.parse import urlsplit

from selectolax.lexbor import LexborHTMLParser

from models.errors import NoVerdict

ERROR_TITLE = re.compile(
    r"(?i)^\W*(error )?(40[134]|50[023])\b|\b(page |file )?not found\W*($|[|·–-])"
    r"|access denied|just a moment|attention required"
)
LOGIN = re.compile(r"(?i)\b(log ?in|sign[ _-]?in|sso)\b")
FEWEST_WORDS = 60


def needs_javascript(text: str, shown: str, final_url: str) -> bool:
    """Raises NoVerdict for an error page or a login page, even one that came with HTTP 200."""
    tree = LexborHTMLParser(text)
    titles = [node.text().strip() for node in (tree.css_first("title"), tree.css_first("h1")) if node]
    if error := next(filter(ERROR_TITLE.search, titles), None):
        raise NoVerdict(f"{shown} is an error page ({error[:80]!r}); check the address.")
    if tree.css_first("pre"):
        return False
    if tree.css_first("input[type=password]") or any(map(LOGIN.search, [*titles, urlsplit(final_url).path])):
        raise NoVerdict(f"{shown} leads to a login page; save the page and name the file.")
    scripted = bool(tree.css_first("script"))
    tree.strip_tags(["script", "style", "noscript", "nav", "header", "footer"])
    return scripted and len((tree.body.text(separator=" ") if tree.body else "").split()) < FEWEST_WORDS
