"""What `firstrun doctor` finds."""

from typing import Literal

from models.base import Record


class Finding(Record):
    name: str
    state: Literal["ok", "warning", "fault", "unset"]
    detail: str
    remedy: str = ""
