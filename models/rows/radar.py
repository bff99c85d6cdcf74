from datetime import datetime

from models.base import Row
from models.radar import Shape


class ScanRow(Row):
    """One day's scan for one question."""

    table = "radar_scans"
    key = ("id",)

    id: str
    asked: str
    made: datetime
    ranked: int
    duplicates: int
    left_out: int
    model_used: bool
    """The fitted model gave the chance of a break."""
    held_out: int
    """The later pages from other sites on which it was judged."""
    model_brier: float | None
    plain_brier: float | None


class RadarPageRow(Row):
    """A page that a scan ranked. Its priority is the product of its four chances."""

    table = "radar_pages"
    key = ("scan_id", "canonical")

    scan_id: str
    canonical: str
    """The same for every address of the page."""
    target: str
    rank: int
    priority: float
    unattended: float
    breaks: float
    read_widely: float
    official: float
    judged_by: str
    """`jev` or `rules`."""
    break_by: str
    """`jev`, `rules` or `model`."""
    chosen: bool
    """It is in the targets file."""


class ShapeRow(Shape, Row):
    """The counts in a run's plan, on which radar's model is fitted."""

    table = "run_shapes"
    key = ("run_id",)

    run_id: str
