"""The sealed copy of a coding agent's session."""

from collections.abc import Iterable
from pathlib import Path

from models.base import Row

FILES = ("transcripts/*/seal.json",)


def rows(folder: Path) -> Iterable[Row]:
    from pipelines.agents.ledger.rows import session_rows

    return session_rows(folder)
