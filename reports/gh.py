"""`gh` commands to print. FirstRun opens nothing itself: a person reads the command and runs it."""

import shlex
from pathlib import Path

from reports.markdown import no_mentions

LONGEST_TITLE = 256  # GitHub's limit


def issue_create(title: str, body_file: Path, *, repo: str | None = None) -> str:
    return _create("issue", title, body_file, repo)


def pr_create(title: str, body_file: Path, *, repo: str | None = None) -> str:
    return _create("pr", title, body_file, repo)


def _create(kind: str, title: str, body_file: Path, repo: str | None) -> str:
    title = " ".join(no_mentions(title).split())[:LONGEST_TITLE]
    where = ["--repo", repo] if repo else []
    return shlex.join(["gh", kind, "create", *where, "--title", title, "--body-file", str(body_file)])
