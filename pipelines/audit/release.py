"""Draft release notes for the newest stable tag."""

import re
from datetime import UTC, datetime

from models.audit import Note, Release
from pipelines.audit import paths
from pipelines.audit.judging import Judge
from pipelines.audit.knowledge import pattern
from pipelines.audit.snapshot import Snapshot
from pipelines.audit.words import without_emails

STABLE = re.compile(r"((?:[\w@/-]*[@/_-])?v?)(\d{1,9}(?:\.\d{1,9}){1,3})")
MERGE = re.compile(r"Merge pull request #(\d{1,9}) ")
ORDER = ("breaking", "feature", "fix", "other")
MAX_COMMITS, HIGHLIGHTS = 500, 3


def release(snapshot: Snapshot, judge: Judge) -> Release | None:
    tags = _stable_tags(snapshot)
    if not tags:
        return None
    tag, previous = tags[0], tags[1] if len(tags) > 1 else None
    revisions = f"refs/tags/{previous}..refs/tags/{tag}" if previous else f"refs/tags/{tag}"
    flags = ("--first-parent", f"--max-count={MAX_COMMITS}", "-z", "--format=%H%n%s%n%b")
    landed = [_landed(entry) for entry in snapshot.git.text("log", *flags, revisions, "--").split("\0") if entry]
    judge.sort(line for _, line in landed)
    notes = []
    for commit, line in landed:
        subject = judge.subject(line)
        if subject.kind in ORDER and not subject.scope.startswith("deps"):
            notes.append(Note(kind=subject.kind, text=subject.text, commit=commit, pull_request=subject.pull_request))
    notes.sort(key=lambda note: ORDER.index(note.kind))
    sizes = {commit.hash: len(commit.swaps) for commit in snapshot.commits}
    features = sorted((note for note in notes if note.kind == "feature"), key=lambda note: -sizes.get(note.commit, 0))
    time = int(snapshot.git.text("log", "-1", "--format=%ct", f"refs/tags/{tag}", "--"))
    day = datetime.fromtimestamp(time, UTC).date()
    return Release(tag=tag, date=day, previous=previous, notes=tuple(notes), highlights=tuple(features[:HIGHLIGHTS]))


def automated(snapshot: Snapshot) -> bool:
    """Whether a tool drafts the notes: it has a file of its own, or the top manifest names it."""
    manifests = (snapshot.text(blob) for path, blob in snapshot.files("manifest").items() if "/" not in path)
    configured = any(paths.is_a("notes_tool", path) for path in snapshot.tree if path.count("/") < 3)
    return configured or any(map(pattern("commits", "notes_tools").search, manifests))


def _stable_tags(snapshot: Snapshot) -> list[str]:
    """The series that was tagged last, highest version first. A plain `v1.2` series beats a package's own."""
    flags = ("--sort=-creatordate", "--format=%(refname:lstrip=2) %(objectname) %(*objectname)")
    tags = (line.split() for line in snapshot.git.text("for-each-ref", *flags, "refs/tags").splitlines())
    reached = {commit.hash for commit in snapshot.commits}
    stable = [match for tag, *objects in tags if objects[-1] in reached and (match := STABLE.fullmatch(tag))]
    if not stable:
        return []
    series = next((one for one in stable[:30] if one[1] in ("", "v")), stable[0])[1].removesuffix("v")
    versions = {tuple(map(int, one[2].split("."))): one[0] for one in stable if one[1].removesuffix("v") == series}
    return [versions[number] for number in sorted(versions, reverse=True)]


def _landed(entry: str) -> tuple[str, str]:
    """A merged pull request has its title in the body."""
    commit, subject, *body = entry.split("\n")
    if (merge := MERGE.match(subject)) and body and body[0]:
        subject = f"{body[0]} (#{merge[1]})"
    return commit, without_emails(subject)[:200]
