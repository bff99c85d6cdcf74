"""What a flow's job answers."""

from typing import Any, Literal

from models.base import Record


class Skip(Exception):
    """The job has no key or no input. The message says which, as a clause: `there is no EXA_API_KEY`."""


class Done(Record):
    summary: str
    markdown: str = ""
    """The Prefect artifact. Without it, the summary is."""
    exit_code: int = 0
    data: dict[str, Any] = {}
    """For `--json`."""


class Stage(Done):
    name: str
    state: Literal["done", "skipped", "stopped", "failed"]
    """`stopped` is by a failed check on what the job reads."""
    seconds: float = 0
