"""A decision, recorded as a check."""

from datetime import date, datetime
from typing import Annotated, Literal

from pydantic import BeforeValidator, ConfigDict, StringConstraints

from models.base import Record, Stored

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=4000)]
Texts = Annotated[tuple[Text, ...], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)]


class Decision(Record):
    model_config = ConfigDict(extra="forbid")

    id: Annotated[str, StringConstraints(pattern=r"^[\w.-]{1,80}$")]
    title: Text
    decided: date | None = None
    why: Text | None = None
    forbid: Texts = ()
    require: Texts = ()
    regex: bool = False
    paths: Texts = ()
    exclude: Texts = ()
    command: Text | None = None
    needs: Texts = ()
    replaces: Texts = ()


class Breach(Record):
    path: str
    line: int | None = None
    message: str

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}" if self.line else self.path


class Judged(Record):
    id: str
    title: str
    state: Literal["kept", "broken", "no_verdict"]
    breaches: tuple[Breach, ...] = ()
    files: int = 0
    """How many were searched."""
    note: str = ""


class Checked(Stored):
    """`check.json`: the newest check of one checkout."""

    folder: str
    version: str
    checked: datetime
    decisions: tuple[Judged, ...]

    @property
    def exit_code(self) -> int:
        states = {decision.state for decision in self.decisions}
        return 1 if "broken" in states else 3 if "no_verdict" in states else 0
