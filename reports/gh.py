"""`gh` commands to print. FirstRun opens nothing itself: a person reads the command and runs it."""

import shlex
from collections.abc import Iterable
from pathlib import Path

from reports.markdown import no_mentions

LONGEST_TITLE = 256  # GitHub's limit


def issue_create(title: str, body_file: Path, *, repo: str | None = None, labels: Iterable[str] = ()) -> str:
    return _create("issue", title, body_file, repo, [word for label in labels for word in ("--label", label)])


def pr_create(title: str, body_file: Path, *, repo: str | None = None, draft: bool = False) -> str:
    return _create("pr", title, body_file, repo, ["--draft"] if draft else [])


def _create(kind: str, title: str, body_file: Path, repo: str | None, more: list[str]) -> str:
    title = " ".join(no_mentions(title).split())[:LONGEST_TITLE]
    where = ["--repo", repo] if repo else []
    return shlex.join(["gh", kind, "create", *where, "--title", title, "--body-file", str(body_file), *more])
