"""What is learnt about a run after it has ended: a bisect, proven prerequisites, a pull request."""

from datetime import date, datetime
from typing import Literal

from models.base import Record, Stored
from models.sandbox import Prerequisite

ProbeResult = Literal["good", "bad", "skipped"]


class Release(Record):
    version: str
    released: datetime


class Probe(Record):
    """One replay of the steps, with every dependency as of a day, or one package at one version, or both."""

    as_of: date | None = None
    package: str | None = None
    version: str | None = None
    result: ProbeResult
    detail: str = ""
    seconds: float = 0


class Bisect(Stored):
    run_id: str
    finished: datetime
    package: str | None = None
    ecosystem: Literal["pypi", "npm"] | None = None
    last_good: str | None = None
    first_bad: str | None = None
    last_good_date: date | None = None
    first_bad_date: date | None = None
    untestable: tuple[str, ...] = ()
    """Releases between those two that could not be judged, any of which may be the first bad one."""
    reason: str = ""
    written: date | None = None
    """When the broken step entered the page."""
    ever_worked: bool | None = None
    probes: tuple[Probe, ...] = ()


class Need(Record):
    prerequisite: Prerequisite
    place: str
    """The `file:line` that breaks without it."""
    error: str


class Prerequisites(Stored):
    run_id: str
    proven: bool
    patched: bool
    """The page needs its docs fix too, and was run with it."""
    needs: tuple[Need, ...] = ()
    unneeded: tuple[Prerequisite, ...] = ()
    reason: str = ""


class Hold(Record):
    """Why no pull request should be opened."""

    kind: Literal["fixed", "changed", "no_ai", "discuss_first"]
    file: str
    quote: str = ""


class PullRequest(Stored):
    run_id: str
    title: str
    repository: str | None = None
    checked: str
    """What stood for the upstream source."""
    hold: Hold | None = None
    commands: tuple[str, ...] = ()
