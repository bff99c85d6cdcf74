from datetime import date, datetime

from models.base import Row


class BisectRow(Row):
    """The latest bisect of a run. With no `first_bad`, it found no release to blame."""

    table = "bisects"
    key = ("run_id",)

    run_id: str
    finished: datetime
    ecosystem: str | None
    package: str | None
    last_good: str | None
    last_good_date: date | None
    first_bad: str | None
    first_bad_date: date | None
    ever_worked: bool | None
    probes: int
