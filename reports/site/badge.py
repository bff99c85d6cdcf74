"""SVG badges."""

from functools import cache

from models.audit import Audit
from models.run import Outcome
from reports import html

GOOD, BAD, UNKNOWN = "#16703c", "#b3261e", "#8a5a00"
OUTCOMES: dict[Outcome, tuple[str, str]] = {
    "passes": ("works", GOOD),
    "needs_prerequisite": ("works", GOOD),
    "docs_bug": ("broken", BAD),
    "needs_secret": ("needs a secret", UNKNOWN),
    "inconclusive": ("no verdict", UNKNOWN),
}


@cache
def of_outcome(outcome: Outcome) -> str:
    return _draw("quickstart", *OUTCOMES[outcome])


def of_audit(audit: Audit) -> str:
    if not (audit.pages and audit.code_files):
        return _draw("docs", "no verdict", UNKNOWN)
    stale = sum(page.state == "stale" for page in audit.pages)
    return _draw("docs", f"{stale:,} stale" if stale else "none stale", BAD if stale else GOOD)


def _draw(label: str, text: str, colour: str) -> str:
    left, right = (round(6.2 * len(words)) + 14 for words in (label, text))
    return html.render("site/badge.svg.j2", label=label, text=text, colour=colour, left=left, right=right)
