"""Commits that an agent helped to write, and the transcripts that Entire keeps for them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime

from models.errors import OverLimit
from models.ledger import AgentCommit
from pipelines.agents.lines import record_of
from pipelines.agents.readers.base import text
from pipelines.agents.tables import table
from pipelines.audit import history
from pipelines.audit.repository import Repository

MAX_COMMITS = 500_000
# One branch for all checkpoints, or a ref for each.
REFS = ("refs/heads/entire/checkpoints/v1", "refs/remotes/*/entire/checkpoints/v1", "refs/entire/checkpoints")
# Anywhere in the message, because a squash merge leaves trailers in its middle.
CHECKPOINT = re.compile(r"^\s*Entire-Checkpoint: *([0-9a-z]{12,26})\s*$", re.M | re.I)
COAUTHOR = re.compile(r"^\s*Co-authored-by: *(.+)$", re.M | re.I)
AI = re.compile("|".join(table("coauthors")["patterns"]), re.I)
TRANSCRIPT = re.compile(r"(\w\w/\w{10,}/)?(?:\d+/)?full\.jsonl")


def linked(repository: Repository) -> Iterator[AgentCommit]:
    log = repository.git.text(
        "log", "-z", "--no-merges", f"-{MAX_COMMITS + 1}", "--format=%H %ct %B", repository.git.commit("HEAD")
    )
    if log.count("\0") > MAX_COMMITS:
        raise OverLimit(f"{repository.name} is over the limit of {MAX_COMMITS:,} commits.")
    stored = _checkpoints(repository)
    for entry in filter(None, log.split("\0")):
        commit_hash, time, message = entry.split(" ", 2)
        checkpoints = tuple(dict.fromkeys(CHECKPOINT.findall(message)))
        found = [pair for checkpoint in checkpoints for pair in stored.get(checkpoint, ())]
        coauthors = (name.partition("<")[0].strip() for name in COAUTHOR.findall(message) if AI.search(name))
        yield AgentCommit(
            commit_hash=commit_hash,
            committed=datetime.fromtimestamp(int(time), UTC),
            subject=message.partition("\n")[0],
            checkpoints=checkpoints,
            ai_coauthors=tuple(dict.fromkeys(coauthors)),
            sessions=tuple(dict.fromkeys(session for session, _ in found if session)),
            transcripts=tuple(transcript for _, transcript in found),
        )


def _checkpoints(repository: Repository) -> dict[str, list[tuple[str, str]]]:
    """Each checkpoint's sessions, with where their transcripts are."""
    git, stored = repository.git, {}
    for line in git.text("for-each-ref", "--format=%(objectname) %(refname)", *REFS).splitlines():
        tip, ref = line.split()
        blobs = history.tree(git, tip)
        for path in blobs:
            if named := TRANSCRIPT.fullmatch(path):
                checkpoint = (named[1] or "").replace("/", "") or ref.rpartition("/")[2]
                stored[checkpoint, path] = (blobs.get(path.replace("full.jsonl", "metadata.json")), f"{tip}:{path}")
    notes = [blob for blob, _ in stored.values() if blob]
    repository.fetch(notes)
    sessions = {blob: text((record_of(data or b"") or {}).get("session_id")) for blob, data in git.blobs(notes)}
    found = defaultdict(list)
    for (checkpoint, _), (blob, transcript) in stored.items():
        found[checkpoint].append((sessions.get(blob or "", ""), transcript))
    return found
