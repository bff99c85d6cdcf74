from datetime import date
from decimal import Decimal

from models.base import Row


class EconomicsRow(Row):
    """The model cost of a run, as last worked out on a day."""

    table = "economics"
    key = ("day",)

    day: date
    runs: int
    runs_with_model: int
    enough: bool
    """The sample is large enough to plan on."""
    mean_usd: Decimal | None
    median_usd: Decimal | None
    p95_usd: Decimal | None
    planned_run_usd: Decimal
    """The mean, or the assumed cost while there are too few runs."""
    margin_floor: float


class TierRow(Row):
    """A tier's cap and margins on a day. A free tier has no margin."""

    table = "tier_margins"
    key = ("day", "name")

    day: date
    name: str
    price_usd: Decimal
    cap_usd: Decimal
    cap_assumed: bool
    over_cap: float | None
    """The share of runs that cost more than the cap."""
    margin: float | None
    margin_after_fees: float | None
    margin_at_cap: float | None
    margin_at_cap_after_fees: float | None


class AccountMonthRow(Row):
    """An account's margin in a month, as last worked out on a day."""

    table = "account_margins"
    key = ("day", "month", "kind", "account")

    day: date
    month: date
    kind: str
    """`customer`, `radar`, `buyers` or `own`."""
    account: str | None
    tier: str | None
    runs: int
    revenue_usd: Decimal | None
    """The tier's list price."""
    paid_calls_usd: Decimal
    compute_usd: Decimal
    card_fees_usd: Decimal
    margin: float | None
    margin_after_fees: float | None


class PlanMonthRow(Row):
    """One month of one scenario of the plan that was made on a day."""

    table = "plan_months"
    key = ("day", "scenario", "month")

    day: date
    scenario: str
    month: date
    accounts: float
    """Of every tier, free ones included."""
    mrr_usd: Decimal
    costs_usd: Decimal
    profit_usd: Decimal
    cash_usd: Decimal
    runway_months: Decimal | None
    """Null in a month with no loss."""
