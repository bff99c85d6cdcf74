"""What a CI job makes of a run."""

from typing import Literal

from models.base import Record
from models.run import Break, RunState

FailOn = Literal["docs_bug", "no_verdict", "prerequisite", "never"]


class Judged(Record):
    """A run as it bears on a job."""

    state: RunState
    fails: bool
    new_breaks: tuple[Break, ...] = ()
    old_breaks: tuple[Break, ...] = ()
    """The docs bugs that the base revision has too."""
    note: str = ""
