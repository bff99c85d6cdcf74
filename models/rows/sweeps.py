"""What sweeps of tracing libraries found."""

from datetime import datetime

from models.base import Row


class SweepRow(Row):
    """One sweep of one version of a tracing library."""

    table = "sweeps"
    key = ("id",)

    id: str
    library: str
    version: str
    packages: tuple[str, ...]
    """The library and the SDKs, as `name==version`."""
    started: datetime
    seconds: float
    whole: bool
    """It ran every bundled scenario that the library covers."""
    scenarios: int
    findings: int


class SweepResultRow(Row):
    """What a library recorded in one scenario."""

    table = "sweep_results"
    key = ("sweep_id", "scenario")

    sweep_id: str
    scenario: str
    """`APP/BEHAVIOUR`."""
    app: str
    behaviour: str
    api: str
    verdict: str
    """`right`, `wrong`, or `unsettled` where the untraced run disagreed or a difference did not repeat."""
    truth: str
    """Status and input/output tokens, as `ERROR 131/1`. A dash is no count."""
    recorded: str
    wrong_fields: tuple[str, ...]
    finding_ids: tuple[str, ...]
    note: str
    """Why a difference is no finding."""


class SweepFindingRow(Row):
    """One cause of wrong records, with `issue.md` and `repro.py` in the home's `sweeps/SWEEP_ID/ID/`."""

    table = "sweep_findings"
    key = ("sweep_id", "id")

    sweep_id: str
    id: str
    """The same in every sweep that finds this cause in this library."""
    library: str
    version: str
    api: str
    symptom: str
    title: str
    scenario: str
    """The one that `repro.py` runs."""
    field: str
    expected: str
    recorded: str
    scenarios: tuple[str, ...]
    first_sweep: str
    issue_url: str | None
    """An issue of the library's that seems to be about it."""


class ProposalRow(Row):
    """A scenario that `traces plan` proposed."""

    table = "scenario_proposals"
    key = ("plan_id", "position")

    plan_id: str
    position: int
    library: str
    proposed_by: str
    """The model, or `rules`."""
    round: int
    scenario: str
    rejected: str | None
    """The reason. Null if it was accepted."""
