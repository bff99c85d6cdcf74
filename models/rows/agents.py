from datetime import datetime
from decimal import Decimal

from models.base import Row


class AgentSessionRow(Row):
    """A coding agent's session, from its sealed copy."""

    table = "agent_sessions"
    key = ("id",)

    id: str
    """The folder of its sealed copy in `transcripts/`."""
    vendor: str
    session: str
    """The agent's own id for it."""
    source: str
    folder: str
    """Where the agent worked."""
    branch: str
    agent_version: str
    started: datetime | None
    finished: datetime | None
    turns: int
    events: int
    steps: int
    unreadable_lines: int
    seal: str
    """The last digest of its chain."""


class AgentEventRow(Row):
    """A line of a transcript."""

    table = "agent_events"
    key = ("session_id", "line")

    session_id: str
    line: int
    turn: int
    happened: datetime | None
    type: str


class AgentCommandRow(Row):
    """A shell command that an agent ran."""

    table = "agent_commands"
    key = ("session_id", "step")

    session_id: str
    step: int
    line: int
    turn: int
    happened: datetime | None
    folder: str
    command: str
    ok: bool | None
    """NULL where the record holds no result."""
    exit_code: int | None
    output: str
    """Its last 500 characters. The sealed copy has the rest."""


class AgentEditRow(Row):
    """A file that an agent wrote or tried to write, with a tool or from the shell."""

    table = "agent_edits"
    key = ("session_id", "step", "path")

    session_id: str
    step: int
    path: str
    line: int
    turn: int
    happened: datetime | None
    tool: str
    ok: bool | None


class AgentClaimRow(Row):
    """A statement of an agent's, held against its record."""

    table = "agent_claims"
    key = ("session_id", "position")

    session_id: str
    position: int
    turn: int
    line: int
    happened: datetime | None
    text: str
    kind: str
    subject: str
    verdict: str
    """`proven`, `not_proven` or `recorded`."""
    reason: str
    step: int | None
    version: str
    settle: str | None
    """The command that would settle a claim that is not proven."""
    standing: bool
    """It is in the session's last reply, so nothing later has replaced it."""


class AgentCostRow(Row):
    """A model call of an agent's. It is the agent's spending, so it is not in `costs`."""

    table = "agent_costs"
    key = ("id",)

    id: str
    """A call that a resumed session repeats keeps its id, and so counts once."""
    session_id: str
    happened: datetime | None
    model: str
    input_tokens: int
    """Cached tokens included."""
    output_tokens: int
    cache_read_tokens: int
    cache_write_tokens: int
    usd: Decimal | None
    """At list price. NULL for a model that has none."""


class AgentCommitRow(Row):
    """A commit other than a merge, with the agents' sessions that it names."""

    table = "agent_commits"
    key = ("repo", "commit_hash")

    repo: str
    commit_hash: str
    committed: datetime
    subject: str
    checkpoints: tuple[str, ...]
    ai_coauthors: tuple[str, ...]
    sessions: tuple[str, ...]
    """Values of `agent_sessions.session`."""


class DecisionRow(Row):
    """A decision in force, as its repository's newest `firstrun decide --check` found it."""

    table = "decisions"
    key = ("folder", "id")

    folder: str
    """The checkout."""
    id: str
    title: str
    checked: datetime
    version: str
    state: str
    """`kept`, `broken` or `no_verdict`."""
    places: tuple[str, ...]
    """Where it is broken, as `file:line`."""
    file: str
    """The check's record, relative to the home."""
