"""What runs cost, what each tier earns, and the plan that follows."""

from datetime import date

from models.base import Money, Record, Stored
from models.pricing import Assumptions


class Spread(Record):
    """The model cost of a run. With no runs, no figure is given."""

    runs: int
    runs_with_model: int
    enough: bool
    """The sample is large enough to plan on."""
    mean_usd: Money | None
    median_usd: Money | None
    p95_usd: Money | None
    """The cost of the run at the nearest rank, so always one that was really paid."""


class TierFigures(Record):
    """Margins are shares of the price, and None for a free tier."""

    name: str
    price_usd: Money
    quickstarts: int
    cadence: str
    extras: tuple[str, ...]
    runs_a_month: Money
    cap_usd: Money
    cap_assumed: bool
    over_cap: float | None
    card_fee_usd: Money
    run_usd: Money
    """The model cost that the plan expects of a run: the mean, or the assumed cost, held to the cap."""
    margin: float | None
    margin_after_fees: float | None
    margin_at_cap: float | None
    margin_at_cap_after_fees: float | None


class AccountMonth(Record):
    month: date
    kind: str
    """`customer`, `radar` for the runs and lookups that find pages, `buyers` for company lookups, or `own`."""
    account: str | None
    tier: str | None
    runs: int
    revenue_usd: Money | None
    """The tier's list price. None where there is no tier to take it from."""
    paid_calls_usd: Money
    compute_usd: Money
    card_fees_usd: Money
    margin: float | None
    margin_after_fees: float | None


class PlanMonth(Record):
    month: date
    signups: dict[str, Money]
    customers: dict[str, Money]
    """By tier. These are expected values, so they need not be whole."""
    mrr_usd: Money
    model_usd: Money
    compute_usd: Money
    card_fees_usd: Money
    fixed_usd: Money
    profit_usd: Money
    cash_usd: Money
    runway_months: Money | None
    """How long the cash lasts at this month's loss. None in a month with no loss."""


class Projection(Record):
    scenario: str
    months: tuple[PlanMonth, ...]
    profitable_from: date | None
    """The month from which no month makes a loss."""
    cash_runs_out: date | None


class Economics(Spread, Stored):
    day: date
    source: str
    """`warehouse`, or the name of the file of costs."""
    planned_run_usd: Money
    """The mean where there are enough runs, and the assumed cost where there are not."""
    cap_override_usd: Money | None
    tiers: tuple[TierFigures, ...]
    accounts: tuple[AccountMonth, ...]
    plan: tuple[Projection, ...]
    assumptions: Assumptions
    notes: tuple[str, ...]
