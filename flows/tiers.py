"""Tiers, with what the warehouse has measured."""

from collections.abc import Sequence
from datetime import UTC, datetime
from decimal import Decimal

from business import schedule, tiers
from business.facts import ask
from models.config import Labels
from models.context import Context
from models.pricing import Slot


def run_costs(context: Context) -> list[Decimal]:
    return [row["usd"] for row in ask(context.lake, "run_costs")]


def cap_for(context: Context, tier: str) -> Decimal:
    given = tiers.assumptions(context.home)
    found = tiers.find(given, tier)
    return tiers.cap(given, found, () if found.price_usd else run_costs(context))


def select(context: Context, pages: Sequence[tuple[str, Labels]]) -> list[Slot]:
    """Tonight's slot for each (target, labels), in order. Targets are spelt as a run records them."""
    given, costs = tiers.assumptions(context.home), run_costs(context)
    caps = {name: tiers.cap(given, tier, costs) for name, tier in given.tiers.items()}
    last_run = {(row["account"], row["target"]): row["day"] for row in ask(context.lake, "last_scheduled")}
    return schedule.select(pages, given, caps, last_run, datetime.now(UTC).date())
