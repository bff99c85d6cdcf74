from collections.abc import Iterator
from pathlib import Path

from models.base import Row
from models.economics import Economics
from models.rows.economics import AccountMonthRow, EconomicsRow, PlanMonthRow, TierRow
from pipelines import evidence

FILES = ("economics/*/economics.json",)


def rows(folder: Path) -> Iterator[Row]:
    found = evidence.load(folder / "economics.json", Economics)
    yield EconomicsRow.model_validate(dict(found, margin_floor=found.assumptions.margin_floor))
    yield from (TierRow.model_validate(dict(tier, day=found.day)) for tier in found.tiers)
    yield from (AccountMonthRow.model_validate(dict(month, day=found.day)) for month in found.accounts)
    for plan in found.plan:
        for month in plan.months:
            costs = month.model_usd + month.compute_usd + month.card_fees_usd + month.fixed_usd
            sums = {"accounts": sum(month.customers.values()), "costs_usd": costs}
            yield PlanMonthRow.model_validate(dict(month, day=found.day, scenario=plan.scenario, **sums))
