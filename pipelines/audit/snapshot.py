"""A repository as one commit sees it: its files, their past, and what was worked out from each blob."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import NamedTuple

from models.errors import BadInput, NotFound
from pipelines.audit import history, paths
from pipelines.audit.history import Commit
from pipelines.audit.memo import Memo
from pipelines.audit.repository import Repository

MAX_FILE_BYTES = 1_000_000
BLOBS_HELD = 64
SETTINGS_FILES = (".firstrun.yml", ".github/firstrun.yml")
OWNERS_FILES = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS")


class Change(NamedTuple):
    commit: Commit
    path: str
    old: str
    new: str


class Snapshot:
    def __init__(self, repository: Repository, commit: str, exclude: Sequence[str]) -> None:
        self.repository, self.git, self.commit = repository, repository.git, commit
        self.memo = Memo(repository.memo_file)
        self.commits = history.read(self.git, commit, self.memo)
        self.tree = history.tree(self.git, commit)
        self.excluded = _matcher(exclude)
        self.reader: Callable[[str], bytes | None] = lambda _: None
        self.read = lru_cache(BLOBS_HELD)(self._read)
        every = {path for commit in self.commits for path, _, _ in commit.swaps}.union(self.tree)
        known: dict[str, paths.Role] = self.memo.known("roles") or {}
        self.roles = {path: known.get(path) or paths.role(path) for path in every}
        self.memo.put("roles", self.roles)
        self.changes = self._changes()
        """Of each page, manifest and code file that ever was, newest first."""

    def _changes(self) -> dict[str, list[Change]]:
        changes = defaultdict(list)
        followed = {path for path, role in self.roles.items() if role in ("page", "code", "manifest")}
        for commit in self.commits:
            for path, old, new in commit.swaps:
                if path in followed and old != new:
                    changes[path].append(Change(commit, path, old, new))
        return dict(changes)

    def files(self, *roles: paths.Role) -> dict[str, str]:
        return {path: blob for path, blob in self.tree.items() if self.roles[path] in roles}

    def needed(self) -> Iterator[str]:
        """Every blob that an audit may read."""
        yield from (blob for path, blob in self.tree.items() if self.roles[path] != "ignored")
        yield from (self.tree[path] for path in (*SETTINGS_FILES, *OWNERS_FILES, ".mailmap") if path in self.tree)
        for changes in self.changes.values():
            yield from (blob for change in changes for blob in (change.old, change.new) if blob)

    def _read(self, blob: str) -> bytes:
        return _within_limit(self.reader(blob)) if blob else b""

    def read_all(self, blobs: Sequence[str]) -> Iterator[bytes]:
        """Faster than `read` for many."""
        if blobs:
            yield from (_within_limit(data) for _, data in self.git.blobs(blobs))

    def text(self, blob: str) -> str:
        from pipelines.text import decode

        return decode(self.read(blob))

    def oversized(self, files: dict[str, str]) -> list[str]:
        """Those of the files that read as empty for being too large, or absent."""
        listed = "".join(f"{blob}\n" for blob in files.values()).encode()
        sizes = self.git.text("cat-file", "--batch-check=%(objectsize)", "--buffer", stdin=listed).splitlines()
        return [
            path for path, size in zip(files, sizes, strict=True) if not size.isdigit() or int(size) > MAX_FILE_BYTES
        ]

    def blob_at(self, path: str, time: float) -> str:
        """What the file held just before `time`."""
        changes = self.changes.get(path, [])
        return next((change.new for change in changes if change.commit.time < time), "")


@contextmanager
def opened(repository: Repository, revision: str | None, exclude: Sequence[str]) -> Iterator[Snapshot]:
    try:
        commit = repository.git.commit(revision or "HEAD")
    except NotFound:
        if revision:
            raise
        raise BadInput(f"{repository.name} has no commits, so there is no history to audit.") from None
    snapshot = Snapshot(repository, commit, exclude)
    repository.fetch(snapshot.needed())
    with repository.git.reader() as snapshot.reader:
        yield snapshot
    snapshot.memo.save()


def _within_limit(data: bytes | None) -> bytes:
    return data if data and len(data) <= MAX_FILE_BYTES else b""


def _matcher(patterns: Sequence[str]) -> Callable[[str], bool]:
    if not patterns:
        return lambda _: False
    from pathspec import GitIgnoreSpec

    try:
        return GitIgnoreSpec.from_lines(pattern.removeprefix("./") for pattern in patterns).match_file
    except ValueError as error:
        raise BadInput(f"A path to exclude is not a gitignore pattern: {error}.") from None
