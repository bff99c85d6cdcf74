"""Tiers, with what the warehouse has measured."""

from collections.abc import Sequence
from datetime import UTC, datetime
from decimal import Decimal

from business import schedule, tiers
from business.sample import Sample
from flows import lake
from models.config import Labels
from models.context import Context
from models.pricing import Assumptions, Median, Slot
from pipelines import evidence


def run_costs(context: Context) -> Sample:
    return Sample({row["usd"]: row["runs"] for row in lake.ask(context, "run_costs")})


def measure_median(context: Context, given: Assumptions, sample: Sample | None = None) -> Decimal | None:
    """What sets a free tier's cap. It is written down for the receipts that follow."""
    median = tiers.measured_median(given, sample or run_costs(context))
    evidence.save(context.home / tiers.MEDIAN, Median(usd=median))
    return median


def cap_for(context: Context, tier: str) -> Decimal:
    given = tiers.assumptions(context.home)
    found = tiers.find(given, tier)
    return tiers.cap(given, found, None if found.price_usd else measure_median(context, given))


def select(context: Context, pages: Sequence[tuple[str, Labels]]) -> list[Slot]:
    """Tonight's slot for each (target, labels), in order. Targets are spelt as a run records them."""
    given = tiers.assumptions(context.home)
    caps = {cap.tier: cap.cap_usd for cap in tiers.caps(given, measure_median(context, given))}
    last_run = {(row["account"], row["target"]): row["day"] for row in lake.ask(context, "last_scheduled")}
    return schedule.select(pages, given, caps, last_run, datetime.now(UTC).date())
