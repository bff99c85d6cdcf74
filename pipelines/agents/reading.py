"""Lines of either vendor's transcript to a session."""

import sys
from collections.abc import Callable, Iterable
from itertools import chain, islice
from pathlib import Path

from models.errors import BadInput
from models.transcript import Event, Session
from pipelines.agents.lines import check_limits, open_transcript, record_of, whole_lines
from pipelines.agents.readers import claude, codex
from pipelines.agents.readers.base import Reader, text

OPENING_LINES = 1000


class NotATranscript(BadInput):
    code = "not_a_transcript"


def find(name: str, home: Callable[[], Path]) -> Session:
    """A transcript, or the sealed copy with that id."""
    path = Path(name).expanduser()
    if path.exists() or not name.startswith(("claude-", "codex-")) or "/" in name or name.endswith(".jsonl"):
        return read_file(path)
    from models.ledger import Seal
    from pipelines import evidence
    from pipelines.agents.ledger import seals

    parent = home() / "transcripts"
    folder = parent / name if (parent / name).is_dir() else evidence.find(parent, name)
    return read(seals.sealed_lines(folder, evidence.load(folder / seals.SEAL, Seal)), name)


def read_file(path: Path) -> Session:
    with open_transcript(path) as file:
        check_limits(file, str(path))
        return read(whole_lines(file), str(path))


def read(lines: Iterable[bytes], name: str) -> Session:
    rest = iter(lines)
    opening, reader = _opening(rest, name)
    events = reader.session.events
    for reader.line, line in enumerate(chain(opening, rest), 1):
        if (record := record_of(line)) is not None:
            reader.at = text(record.get("timestamp")) or reader.at
            kind = sys.intern(reader.read(record)[:80])
            events.append(Event(reader.line, reader.at, reader.turn, kind))
        elif line.strip():
            reader.session.unreadable.append(reader.line)
            if b'"tool_' in line or b'"call_id"' in line:
                reader.session.lost.append(reader.line)
    return reader.session


def identify(lines: Iterable[bytes], name: str) -> Session:
    """The session as its first message describes it."""
    return read(_opening(iter(lines), name)[0], name)


def _opening(lines: Iterable[bytes], name: str) -> tuple[list[bytes], Reader]:
    opening = []
    for line in islice(lines, OPENING_LINES):
        opening.append(line)
        record = record_of(line) or {}
        if codex.recognises(record):
            return opening, codex.Codex()
        if claude.recognises(record):
            return opening, claude.Claude()
    raise NotATranscript(f"{name} holds no Claude Code or Codex messages; name a session's .jsonl file.")
