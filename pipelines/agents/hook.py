"""The stop hook's answer."""

from pathlib import Path

from models.transcript import Claim, Message
from pipelines.agents.claims.quickstart import Home
from pipelines.agents.claims.statements import statements
from pipelines.agents.lines import record_of
from pipelines.agents.readers.base import text

MOST_SHOWN = 5
OPENING = "FirstRun: the record does not show these statements. That does not make them false."
CLOSING = "Run each command by itself, or correct the statement."


def answer(given: bytes, home: Home) -> dict[str, str]:
    """Empty where the agent may stop."""
    event = record_of(given) or {}
    # The stop that follows a block is always let through, so the hook cannot loop.
    if event.get("stop_hook_active") is not False or event.get("hook_event_name", "Stop") != "Stop":
        return {}
    said, path = text(event.get("last_assistant_message")), text(event.get("transcript_path"))
    if not path or (said and all(statement.kind == "other" for statement in statements(said))):
        return {}
    doubted = [claim for claim in _final_claims(Path(path), said, home) if claim.verdict == "not_proven"]
    lines = [f'- "{claim.text}": {claim.reason}. To settle it: {claim.settle}' for claim in doubted[:MOST_SHOWN]]
    return {"decision": "block", "reason": "\n".join([OPENING, *lines, CLOSING])} if lines else {}


def _final_claims(path: Path, said: str, home: Home) -> list[Claim]:
    from pipelines.agents import reading
    from pipelines.agents.claims import verdicts

    session = reading.read_file(path.expanduser())
    turn, steps = len(session.prompts), len(session.steps)
    written = [(reply.turn, reply.steps, reply.text) for reply in session.replies[-1:]]
    if said.strip() and (turn, steps, said) not in written:
        # The agent may call the hook before it has written its last lines.
        if steps and session.steps[-1].ok is None and not session.steps[-1].output:
            return []
        session.replies = [Message(session.events[-1].line + 1, "", turn, steps, said)]
    return [claim for claim in verdicts.last_turn(session, home) if claim.final and claim.turn == turn]
