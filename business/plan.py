"""Customers, revenue, costs and cash, month by month. `reports/workbook.py` holds the same sums as formulas."""

from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal
from itertools import takewhile

from business.margins import card_fee
from models.economics import PlanMonth, Projection, TierFigures
from models.money import rounded
from models.pricing import Assumptions, Scenario

ZERO = Decimal(0)


def project(given: Assumptions, name: str, tiers: Sequence[TierFigures], today: date) -> Projection:
    """The plan starts with the month after today's."""
    months = tuple(_months(given, given.scenarios[name], tiers, today))
    without_loss = list(takewhile(lambda month: month.profit_usd >= 0, reversed(months)))
    return Projection(
        scenario=name,
        months=months,
        profitable_from=without_loss[-1].month if without_loss else None,
        cash_runs_out=next((month.month for month in months if month.cash_usd < 0), None),
    )


def _months(given: Assumptions, scenario: Scenario, tiers: Sequence[TierFigures], today: date) -> Iterator[PlanMonth]:
    run_usd = {tier.name: tier.cap_usd if scenario.at_cap else tier.run_usd for tier in tiers}
    signups = {name: scenario.signups.get(name, ZERO) for name in given.tiers}
    customers, cash = dict.fromkeys(given.tiers, ZERO), given.opening_cash_usd
    for ahead in range(given.plan_months):
        customers = {name: count * (1 - scenario.churn) + signups[name] for name, count in customers.items()}
        mrr = model = compute = fees = ZERO
        for name, tier in given.tiers.items():
            mrr += customers[name] * tier.price_usd
            model += customers[name] * tier.runs_a_month * run_usd[name]
            compute += customers[name] * tier.runs_a_month * given.compute_usd
            fees += customers[name] * card_fee(given, tier.price_usd)
        profit = mrr - model - compute - fees - given.fixed_monthly_usd
        cash += profit
        years, month = divmod(today.month + ahead, 12)
        yield PlanMonth(
            month=date(today.year + years, month + 1, 1),
            signups={name: rounded(count, 2) for name, count in signups.items()},
            customers={name: rounded(count, 2) for name, count in customers.items()},
            mrr_usd=rounded(mrr, 2),
            model_usd=rounded(model, 2),
            compute_usd=rounded(compute, 2),
            card_fees_usd=rounded(fees, 2),
            fixed_usd=rounded(given.fixed_monthly_usd, 2),
            profit_usd=rounded(profit, 2),
            cash_usd=rounded(cash, 2),
            runway_months=rounded(max(cash, ZERO) / -profit, 1) if profit < 0 else None,
        )
        signups = {name: count * (1 + scenario.growth) for name, count in signups.items()}
