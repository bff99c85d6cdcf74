"""Every commit and the blobs that it swapped, from one `git log` that needs no blob."""

import sys
from datetime import UTC, date, datetime
from typing import NamedTuple

from models.errors import OverLimit
from pipelines.audit.memo import Memo
from pipelines.audit.words import without_emails
from pipelines.git import Git

MAX_COMMITS = 250_000
DAY = 86_400
LAST_SECOND = 253_402_214_400  # of the year 9999, where `date` ends

Swap = tuple[str, str, str]
"""A path with its blob before and after. A blob is empty where there was no file."""


class Commit(NamedTuple):
    hash: str
    time: int
    subject: str
    swaps: tuple[Swap, ...]

    @property
    def date(self) -> date:
        return datetime.fromtimestamp(self.time, UTC).date()

    def cited(self) -> dict[str, object]:
        return {"commit": self.hash, "date": self.date, "subject": self.subject}


def read(git: Git, tip: str, memo: Memo) -> list[Commit]:
    """Newest first. Only the commits since the last audit are asked of git."""
    known, earlier = memo.known("history") or ("", ())
    if known != tip:
        extends = known and git.maybe("merge-base", "--is-ancestor", known, tip) is not None
        earlier = earlier if extends else ()
        added = _log(git, f"{known}..{tip}" if extends else tip, MAX_COMMITS - len(earlier))
        earlier = tuple(sorted([*added, *earlier], key=lambda commit: -commit[1]))
        memo.put("history", (tip, earlier))
    return list(map(Commit._make, earlier))


def _log(git: Git, revisions: str, room: int) -> list[tuple[str, int, str, tuple[Swap, ...]]]:
    if git.text("rev-list", f"--skip={room}", "--max-count=1", revisions, "--"):
        raise OverLimit(f"The history is longer than the limit of {MAX_COMMITS:,} commits.")
    flags = ("--raw", "--no-abbrev", "--no-renames", "--no-notes", "-z", "--format=%H %ct %s")
    fields = iter(git.text("log", *flags, revisions, "--").split("\0"))
    commits: list[tuple[str, list[Swap]]] = []
    for field in fields:
        if field.startswith((":", "\n:")):
            old_mode, new_mode, old, new, _ = field.lstrip("\n:").split(" ")
            commits[-1][1].append((sys.intern(next(fields)), _file(old_mode, old), _file(new_mode, new)))
        elif field.strip():
            commits.append((field.lstrip("\n"), []))
    return [(*_header(header), tuple(swaps)) for header, swaps in commits]


def _header(line: str) -> tuple[str, int, str]:
    name, time, subject = line.split(" ", 2)
    return name, min(int(time or 0), LAST_SECOND), without_emails(subject)[:200]


def _file(mode: str, blob: str) -> str:
    """Links and submodules are not files."""
    return sys.intern(blob) if mode.startswith("100") else ""


def tree(git: Git, commit: str) -> dict[str, str]:
    """Each file's blob."""
    entries = (entry.partition("\t") for entry in git.text("ls-tree", "-r", "-z", "--full-tree", commit).split("\0"))
    return {path: about.rpartition(" ")[2] for about, _, path in entries if about.startswith("100")}
