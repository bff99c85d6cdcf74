"""An audit as Markdown: the report, an issue, and a submission."""

from collections import Counter
from pathlib import Path
from urllib.parse import quote

from models.audit import Audit
from models.wording import counted
from reports import gh, markdown

ISSUE_TASKS = 10
LONGEST_BODY = 65_000  # GitHub takes 65,536 characters
SECTIONS = {"breaking": "Breaking changes", "feature": "Features", "fix": "Fixes", "other": "Other changes"}


def headline(audit: Audit) -> str:
    states = Counter(page.state for page in audit.pages)
    return (
        f"{counted(len(audit.pages), 'page')}: {states['stale']} stale, {states['review']} to review, "
        f"{states['quiet']} quiet. {counted(len(audit.undocumented), 'undocumented name')}."
    )


def as_markdown(audit: Audit) -> str:
    return _render("audit.md.j2", audit)


def as_issue(audit: Audit) -> str:
    return _render("audit_issue.md.j2", audit, tasks=audit.tasks[:ISSUE_TASKS])


def issue_command(audit: Audit, file: Path) -> str:
    """The issue belongs where the pages are."""
    name, url = (audit.docs_repo, audit.docs_url) if audit.docs_repo else (audit.repo, audit.url)
    title = f"Docs audit: {counted(len(audit.tasks[:ISSUE_TASKS]), 'task')} as of {audit.as_of}"
    return gh.issue_create(title, file, repo=name if url else None)


def as_submission(audit: Audit) -> str:
    text = as_markdown(audit)
    if len(text) <= LONGEST_BODY:
        return text
    return text[:LONGEST_BODY].rpartition("\n")[0] + "\n\nThe rest is in `submission.json`.\n"


def tally(audits: list[Audit]) -> str:
    stale = sum(page.state == "stale" for audit in audits for page in audit.pages)
    names = sum(len(audit.undocumented) for audit in audits)
    return f"{counted(len(audits), 'audit')}: {counted(stale, 'stale page')}, {counted(names, 'undocumented name')}."


def as_batch(audits: list[Audit], problems: dict[str, str]) -> str:
    rows = [
        *((audit.repo, audit.id, headline(audit)) for audit in audits),
        *((r, "", why) for r, why in problems.items()),
    ]
    return markdown.render("audit_batch.md.j2", rows=rows)


def page_address(audit: Audit, path: str, line: int | None = None) -> str | None:
    url, at = (audit.docs_url, audit.docs_commit) if audit.docs_repo else (audit.url, audit.commit)
    return url and f"{url}/blob/{at}/{quote(path)}" + (f"?plain=1#L{line}" if line else "")


def _render(template: str, audit: Audit, **values: object) -> str:
    def commit(name: str) -> str:
        return markdown.link(name[:7], audit.url and f"{audit.url}/commit/{name}")

    def page(path: str, line: int | None = None) -> str:
        return markdown.link(f"{path}:{line}" if line else path, page_address(audit, path, line))

    helpers = {"commit": commit, "place": page, "counted": counted, "sections": SECTIONS}
    return markdown.render(template, audit=audit, headline=headline(audit), **helpers, **values)
