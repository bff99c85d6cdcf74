"""The economics as tables, a business plan and a file of drivers."""

from collections.abc import Iterator
from datetime import date
from pathlib import Path

from models.economics import Economics, PlanMonth, Projection, TierFigures
from models.errors import BadInput
from models.money import dollars, percent
from models.wording import counted
from pipelines import evidence
from reports import markdown
from reports.exports import Table, as_csv

MONTHLY = ("mrr_usd", "model_usd", "compute_usd", "card_fees_usd", "fixed_usd", "profit_usd", "cash_usd")


def headline(economics: Economics) -> str:
    if not economics.runs:
        return "No runs in the warehouse."
    figures = map(dollars, (economics.mean_usd, economics.median_usd, economics.p95_usd))
    sample = f"{counted(economics.runs, 'run')} ({economics.runs_with_model:,} used a model)"
    return "Model cost of {}: mean {}, median {}, p95 {}.".format(sample, *figures)


def tables(economics: Economics) -> list[Table]:
    """What `firstrun econ` prints. A table with no rows is left out."""
    return [table for table in (tiers(economics), accounts(economics), outlook(economics)) if table.rows]


def tiers(economics: Economics) -> Table:
    columns = (
        "Tier",
        "Price",
        "Pages",
        "Cap a run",
        "Over cap",
        "Margin",
        "After fees",
        "At cap",
        "At cap, after fees",
    )
    return Table("Tiers", columns, [_tier_row(tier) for tier in economics.tiers])


def _tier_row(tier: TierFigures) -> list[str]:
    shares = (tier.over_cap, tier.margin, tier.margin_after_fees, tier.margin_at_cap, tier.margin_at_cap_after_fees)
    cap = dollars(tier.cap_usd) + (" (assumed)" if tier.cap_assumed else "")
    return [tier.name, dollars(tier.price_usd, 2), f"{tier.quickstarts} {tier.cadence}", cap, *map(_share, shares)]


def accounts(economics: Economics) -> Table:
    columns = ("Month", "Account", "Tier", "Runs", "Revenue", "Paid calls", "Compute", "Margin", "After fees")
    rows = [
        [
            *(_month(row.month), row.account or f"({row.kind})", row.tier or "-", row.runs),
            "-" if row.revenue_usd is None else dollars(row.revenue_usd, 2),
            *(dollars(row.paid_calls_usd), dollars(row.compute_usd), _share(row.margin), _share(row.margin_after_fees)),
        ]
        for row in economics.accounts
    ]
    return Table("Margin by account and month", columns, rows, "Revenue is the tier's list price for the whole month.")


def outlook(economics: Economics) -> Table:
    columns = ("Scenario", "Paying", "MRR", "Profit", "Cash", "Lowest cash", "Profitable from", "Runway")
    paid = [tier.name for tier in economics.tiers if tier.price_usd]
    rows = [
        [
            *(plan.scenario, f"{sum(plan.months[-1].customers[name] for name in paid):,.0f}"),
            *(dollars(getattr(plan.months[-1], name), 0) for name in ("mrr_usd", "profit_usd", "cash_usd")),
            dollars(min(month.cash_usd for month in plan.months), 0),
            _month(plan.profitable_from) if plan.profitable_from else "never",
            f"cash runs out in {_month(plan.cash_runs_out)}" if plan.cash_runs_out else _runway(plan.months[-1]),
        ]
        for plan in economics.plan
    ]
    return Table(f"The plan at month {economics.assumptions.plan_months}", columns, rows, "Demand is assumed.")


def months(economics: Economics, plan: Projection) -> Table:
    names = [tier.name for tier in economics.tiers]
    columns = ("Month", *names, "MRR", "Models", "Compute", "Card fees", "Fixed", "Profit", "Cash", "Runway")
    rows = [
        [
            *(_month(month.month), *(f"{month.customers[name]:,.1f}" for name in names)),
            *(dollars(getattr(month, name), 0) for name in MONTHLY),
            _runway(month),
        ]
        for month in plan.months
    ]
    return Table(plan.scenario, columns, rows)


def business_plan(economics: Economics) -> str:
    return markdown.render(
        "business_plan.md.j2",
        economics=economics,
        given=economics.assumptions,
        headline=headline(economics),
        tiers=tiers(economics),
        accounts=accounts(economics),
        outlook=outlook(economics),
        scenarios=[months(economics, plan) for plan in economics.plan],
    )


def drivers(economics: Economics) -> str:
    """The shape that cfo.ai takes: raw rows, one quantity a column, no subtotals, and no column named Date."""
    rows = [dict(_drivers(economics, plan, month)) for plan in economics.plan for month in plan.months]
    return as_csv(list(rows[0]), [list(row.values()) for row in rows])


def _drivers(economics: Economics, plan: Projection, month: PlanMonth) -> Iterator[tuple[str, object]]:
    scenario = economics.assumptions.scenarios[plan.scenario]
    yield from (("month_start", month.month), ("scenario", plan.scenario), ("churn_rate", scenario.churn))
    for tier in economics.tiers:
        yield f"{tier.name}_signups", month.signups[tier.name]
        yield f"{tier.name}_customers", month.customers[tier.name]
        yield f"{tier.name}_price_usd", tier.price_usd
        yield f"{tier.name}_runs_per_customer", tier.runs_a_month
        yield f"{tier.name}_model_usd_per_run", tier.cap_usd if scenario.at_cap else tier.run_usd
    yield from ((name, getattr(month, name)) for name in MONTHLY if name != "profit_usd")


def export(economics: Economics, folder: Path) -> list[Path]:
    from reports.workbook import workbook

    if folder.is_file():
        raise BadInput(f"{folder} is a file; name a folder for the plan, the drivers and the workbook.")
    files: dict[str, str | bytes] = {
        "business-plan.md": business_plan(economics),
        "drivers.csv": drivers(economics),
        "plan.xlsx": workbook(economics),
    }
    for name, content in files.items():
        evidence.write(folder / name, content)
    return [folder / name for name in files]


def _share(share: float | None) -> str:
    return "-" if share is None else percent(share)


def _month(day: date) -> str:
    return f"{day:%Y-%m}"


def _runway(month: PlanMonth) -> str:
    return "no burn" if month.runway_months is None else f"{month.runway_months:,} months"
