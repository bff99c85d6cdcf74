"""The sealed copies of agents' transcripts, and the commits that point to them."""

from datetime import datetime

from models.base import Record, Stored
from models.transcript import Vendor


class Segment(Record):
    """The lines that one ingest added."""

    lines: int
    sealed_at: datetime
    digest: str
    """SHA-256 of the digest before it, the time and the masked lines."""


class Seal(Stored):
    """`seal.json`. Segment N is the file `N.jsonl.gz` beside it, with N in six digits."""

    vendor: Vendor
    session: str
    source: str
    stamp: str = ""
    """The source's size and time when it was last read."""
    segments: tuple[Segment, ...] = ()

    @property
    def lines(self) -> int:
        return sum(segment.lines for segment in self.segments)


class Sealed(Record):
    id: str
    source: str
    new_lines: int


class Ingested(Record):
    sessions: tuple[Sealed, ...]
    skipped: tuple[str, ...] = ()
    """Files that are not transcripts."""
    problems: tuple[str, ...] = ()


class AgentCommit(Record):
    commit_hash: str
    committed: datetime
    subject: str
    checkpoints: tuple[str, ...]
    ai_coauthors: tuple[str, ...]
    sessions: tuple[str, ...] = ()
    transcripts: tuple[str, ...] = ()
    """Each as `COMMIT:path`, which `git show` takes."""


class AgentCommits(Stored):
    """`commits.json`: a repository's history without its merges."""

    repo: str
    commits: tuple[AgentCommit, ...]

    def tally(self) -> dict[str, int]:
        return {
            "with_checkpoint": sum(bool(one.checkpoints) for one in self.commits),
            "with_transcript": sum(bool(one.transcripts) for one in self.commits),
            "with_ai_coauthor": sum(bool(one.ai_coauthors) for one in self.commits),
            "with_either": sum(bool(one.checkpoints or one.ai_coauthors) for one in self.commits),
        }
