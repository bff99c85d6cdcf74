from datetime import datetime
from typing import Any

from models.base import Stored
from models.cost import Cost


class Lookup(Stored):
    """One question to an outside service, its answer, and all that was ever paid for it."""

    job: str
    service: str
    question: str
    answer: Any = None
    answered: datetime | None = None
    """None until there is an answer. A miss is an answer."""
    costs: tuple[Cost, ...] = ()
