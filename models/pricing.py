"""The assumptions behind the prices, and what a tier gives an account."""

from decimal import Decimal
from typing import Annotated, Literal

from pydantic import BeforeValidator, ConfigDict, Field

from models.base import Money, Record, Stored
from models.config import Labels

Cadence = Annotated[Literal["nightly", "weekly"], BeforeValidator(lambda typed: str(typed).strip().lower())]
Extra = Literal["pr_drafts", "bisect", "prerequisite_proofs"]
Amount = Annotated[Money, Field(ge=0, le=10**12)]
Share = Annotated[Money, Field(ge=0, le=1)]
Name = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_-]{0,23}$")]  # it also names a column and a worksheet

DAYS_APART: dict[str, int] = {"nightly": 1, "weekly": 7, "monthly": 30}
DAYS_A_MONTH = 30


class Typed(Record):
    """Part of a file that people edit, where a misspelt key must not pass as a default."""

    model_config = ConfigDict(extra="forbid")


class Tier(Typed):
    price_usd: Amount
    quickstarts: int = Field(ge=1)
    cadence: Cadence
    extras: tuple[Extra, ...] = ()
    from_employees: int = Field(0, ge=0)

    @property
    def runs_a_month(self) -> Decimal:
        return Decimal(self.quickstarts * DAYS_A_MONTH) / DAYS_APART[self.cadence]


class Scenario(Typed):
    signups: dict[str, Amount]
    growth: Annotated[Money, Field(ge=-1, le=1)]
    churn: Share
    at_cap: bool = False


class Assumptions(Typed):
    margin_floor: Share
    compute_usd: Amount
    fixed_monthly_usd: Amount
    card_fee_share: Share
    card_fee_usd: Amount
    opening_cash_usd: Amount
    assumed_run_usd: Amount
    enough_runs: int = Field(ge=1)
    plan_months: int = Field(ge=1, le=36)
    tiers: dict[Name, Tier] = Field(min_length=1)
    scenarios: dict[Name, Scenario] = Field(min_length=1)


class Slot(Record):
    """What tonight holds for one listed page."""

    target: str
    labels: Labels
    """With the tier and the cadence that the page really gets."""
    cap_usd: Money | None = None
    held: str | None = None
    """Why the page is not run tonight, or None if it is due."""


class Median(Stored):
    """The median cost of the runs that used a model, as last measured. None while there are too few."""

    usd: Money | None
