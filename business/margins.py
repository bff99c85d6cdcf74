"""What is left of a price: for a tier on paper, and for an account in a month."""

from collections.abc import Iterable
from decimal import Decimal

from business.facts import Fact
from business.sample import Sample
from models.economics import AccountMonth, TierFigures
from models.money import rounded
from models.pricing import Assumptions
from models.receipt import Cap


def card_fee(given: Assumptions, price: Decimal) -> Decimal:
    return price * given.card_fee_share + given.card_fee_usd if price else Decimal(0)


def of_tier(given: Assumptions, cap: Cap, sample: Sample, planned_run_usd: Decimal) -> TierFigures:
    tier, run_usd = given.tiers[cap.tier], min(planned_run_usd, cap.cap_usd)
    usual, worst = ((usd + given.compute_usd) * tier.runs_a_month for usd in (run_usd, cap.cap_usd))
    fee = card_fee(given, tier.price_usd)
    return TierFigures(
        **dict(tier),
        name=cap.tier,
        runs_a_month=rounded(tier.runs_a_month, 2),
        cap_usd=cap.cap_usd,
        cap_assumed=cap.assumed,
        over_cap=round(sample.share_over(cap.cap_usd), 3) if sample.size else None,
        card_fee_usd=fee,
        run_usd=run_usd,
        margin=_margin(tier.price_usd, usual),
        margin_after_fees=_margin(tier.price_usd, usual + fee),
        margin_at_cap=_margin(tier.price_usd, worst),
        margin_at_cap_after_fees=_margin(tier.price_usd, worst + fee),
    )


def of_accounts(given: Assumptions, months: Iterable[Fact]) -> tuple[AccountMonth, ...]:
    return tuple(_of_account(given, month) for month in months)


def _of_account(given: Assumptions, month: Fact) -> AccountMonth:
    tier = given.tiers.get(month["tier"]) if month["kind"] == "customer" else None
    revenue, compute = tier.price_usd if tier else None, month["runs"] * given.compute_usd
    fee, cost = card_fee(given, revenue or Decimal(0)), month["paid_calls_usd"] + compute
    return AccountMonth(
        **month,
        revenue_usd=revenue,
        compute_usd=compute,
        card_fees_usd=fee,
        margin=_margin(revenue, cost),
        margin_after_fees=_margin(revenue, cost + fee),
    )


def _margin(revenue: Decimal | None, cost: Decimal) -> float | None:
    return float(rounded(1 - cost / revenue)) if revenue else None
