"""When a page was last really edited: renames are followed, and reformatting does not count."""

from collections import Counter

from pipelines.audit import paths
from pipelines.audit.history import Commit
from pipelines.audit.snapshot import Change, Snapshot

LETTERS = bytes(byte if byte > 127 or chr(byte).isalnum() else 32 for byte in range(256))
BULK_PAGES, BULK_KEPT = 10, 0.9
"""A commit that touches this many pages edits none of which it keeps this share of the words."""
RENAME_KEPT, RENAME_CANDIDATES = 0.6, 20


def last_edit(snapshot: Snapshot, page: str) -> Commit:
    changes = snapshot.changes.get(page, [])
    oldest = changes[-1].commit if changes else snapshot.commits[0]  # a page that only a merge added
    followed = set()
    while changes:
        change, *changes = changes
        if not change.new:
            continue
        source, old = (change.path, change.old) if change.old else _renamed_from(snapshot, change)
        if not old or _real(snapshot, change.commit, old, change.new):
            return change.commit
        oldest = change.commit
        if source != change.path and (source, change.commit.hash) not in followed:
            followed.add((source, change.commit.hash))
            hashes = [one.commit.hash for one in snapshot.changes[source]]
            changes = snapshot.changes[source][hashes.index(change.commit.hash) + 1 :]
    return oldest


def _renamed_from(snapshot: Snapshot, change: Change) -> tuple[str, str]:
    def work_out() -> tuple[str, str]:
        swaps = change.commit.swaps
        deleted = [(path, old) for path, old, new in swaps if old and not new and snapshot.roles[path] == "page"]
        stem = paths.stem(change.path)
        deleted.sort(key=lambda file: (file[1] != change.new, paths.stem(file[0]) != stem))
        alike = (file for file in deleted[:RENAME_CANDIDATES] if _kept(snapshot, file[1], change.new) >= RENAME_KEPT)
        return next(alike, ("", ""))

    return snapshot.memo.get(f"renamed {change.commit.hash} {change.path}", work_out)


def _real(snapshot: Snapshot, commit: Commit, old: str, new: str) -> bool:
    def work_out() -> bool:
        if old == new or _words(snapshot, old) == _words(snapshot, new):
            return False
        bulk = sum(snapshot.roles[path] == "page" and bool(blob) for path, _, blob in commit.swaps) >= BULK_PAGES
        return not bulk or _kept(snapshot, old, new) < BULK_KEPT

    return snapshot.memo.get(f"edited {commit.hash} {old} {new}", work_out)


def _words(snapshot: Snapshot, blob: str) -> list[bytes]:
    return snapshot.read(blob).translate(LETTERS).split()


def _kept(snapshot: Snapshot, old: str, new: str) -> float:
    if old == new:
        return 1
    before, after = Counter(_words(snapshot, old)), Counter(_words(snapshot, new))
    return (before & after).total() / max(before.total(), after.total(), 1)
