"""A sealed copy as the warehouse's rows."""

from collections.abc import Iterator
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path

from models.base import Row
from models.ledger import Seal
from models.rows import agents
from models.transcript import Session
from pipelines import evidence
from pipelines.agents import reading
from pipelines.agents.claims import verdicts
from pipelines.agents.claims.timeline import Timeline
from pipelines.agents.ledger import costs, seals

KEPT_COMMAND, KEPT_OUTPUT = 4000, 500


def session_rows(folder: Path) -> Iterator[Row]:
    seal, name = evidence.load(folder / seals.SEAL, Seal), folder.name
    session = reading.read(seals.sealed_lines(folder, seal), str(folder))
    timeline = Timeline(session)
    for line, at, turn, kind in session.events:
        yield agents.AgentEventRow(session_id=name, line=line, turn=turn, happened=_time(at), type=kind)
    yield from _steps(name, timeline)
    yield from _claims(name, timeline, folder.parent.parent)
    yield from _costs(name, seal, session)
    yield agents.AgentSessionRow(
        id=name,
        vendor=seal.vendor,
        session=seal.session,
        source=seal.source,
        folder=session.folder,
        branch=session.branch,
        agent_version=session.version,
        started=next(filter(None, (_time(event.at) for event in session.events)), None),
        finished=_time(session.events[-1].at),
        turns=len(session.prompts),
        events=len(session.events),
        steps=len(session.steps),
        unreadable_lines=len(session.unreadable),
        seal=seal.segments[-1].digest,
    )


def _steps(name: str, timeline: Timeline) -> Iterator[Row]:
    for step in timeline.session.steps:
        common = {"session_id": name, "step": step.n, "line": step.line, "turn": step.turn, "ok": step.ok}
        common["happened"] = _time(step.at)
        if step.kind == "command":
            ran = {"folder": step.folder, "command": step.command[:KEPT_COMMAND], "exit_code": step.exit_code}
            yield agents.AgentCommandRow.model_validate(common | ran | {"output": step.output[-KEPT_OUTPUT:]})
        for path in step.paths or timeline.written(step):
            yield agents.AgentEditRow.model_validate(common | {"path": path, "tool": step.tool})


def _claims(name: str, timeline: Timeline, home: Path) -> Iterator[Row]:
    replies = timeline.session.replies
    for position, claim in enumerate(verdicts.claims(timeline, replies, lambda: home), 1):
        said = {field: getattr(claim, field) for field in claim.__slots__}
        more = {"session_id": name, "position": position, "happened": _time(claim.at)}
        standing = claim.final and claim.turn == replies[-1].turn
        yield agents.AgentClaimRow.model_validate(said | more | {"standing": standing})


def _costs(name: str, seal: Seal, session: Session) -> Iterator[Row]:
    for key, usage in session.usage.items():
        at = _time(usage.at)
        yield agents.AgentCostRow(
            id=f"{seal.session}:{key}" if key.isdigit() else key,
            session_id=name,
            happened=at,
            model=usage.model,
            input_tokens=usage.input_tokens,
            output_tokens=usage.output_tokens,
            cache_read_tokens=usage.cache_read_tokens,
            cache_write_tokens=usage.cache_write_tokens,
            usd=costs.usd(usage, (at or seal.segments[0].sealed_at).date()),
        )


@lru_cache(maxsize=64)
def _time(text: str) -> datetime | None:
    try:
        at = datetime.fromisoformat(text)
        return at.astimezone(UTC) if at.tzinfo else at.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None
