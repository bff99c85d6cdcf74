"""The pages that radar found, and why it ranks them as it does."""

from datetime import date, datetime
from typing import Annotated, Literal

from pydantic import Field

from models.base import Money, Record, Stored

Chance = Annotated[float, Field(ge=0, le=1)]


class PackageFacts(Record):
    releases: int
    first: date | None = None
    latest: date | None = None
    links: tuple[str, ...] = ()
    """Its home page, docs and source, in that order."""


class Candidate(Record):
    target: str
    via: Literal["exa", "registry", "site", "link"]
    """`site` is a page that its own site lists, and `link` one that a list names on another site."""
    title: str = ""
    text: str = ""
    """The search engine's copy."""


class Shape(Record):
    """The counts in a page's plan from which its chances are estimated."""

    steps: int
    code_steps: int
    file_steps: int
    servers: int
    installs: int
    unpinned_installs: int
    shown_outputs: int
    secrets: int
    placeholders: int
    unsupported: int
    guesses: int
    gaps: int
    """Blocks that a reader would act on and FirstRun cannot."""


class Chances(Record):
    unattended: Chance
    breaks: Chance
    read_widely: Chance
    official: Chance

    @property
    def priority(self) -> float:
        return self.unattended * self.breaks * self.read_widely * self.official


class Ranked(Chances):
    target: str
    canonical: str
    title: str = ""
    steps: int
    judged_by: Literal["jev", "rules"]
    break_by: Literal["jev", "rules", "model"]


class Trial(Record):
    """The model against the plain estimate, on later pages from sites that it was not fitted on."""

    pages: int
    held_out: int = 0
    model_brier: float | None = None
    plain_brier: float | None = None
    used: bool = False


class Scan(Stored):
    id: str
    asked: str
    made: datetime
    pages: tuple[Ranked, ...]
    """Best first."""
    top: tuple[str, ...]
    """What the targets file holds."""
    duplicates: int
    left_out: dict[str, str]
    """Each candidate that cannot be run, and why."""
    trial: Trial
    allow_hosts: tuple[str, ...] = ()
    """The named hosts, from which a page is read even if they are private."""
    spent_usd: Money
    notes: tuple[str, ...] = ()
