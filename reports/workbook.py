"""The plan as a workbook. Only the blue cells are typed in; every other figure is a formula over them.

Each formula is saved with our own value, for viewers that do not recalculate.
"""

import io
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

import xlsxwriter
from xlsxwriter.utility import xl_rowcol_to_cell

from models.economics import Economics, PlanMonth, Projection, TierFigures
from models.pricing import DAYS_A_MONTH, DAYS_APART

CENTS, FINE, SHARE, COUNT = "$#,##0.00", "$0.0000", "0.0%", "#,##0.00"

# A cell is (heading, formula or None for one that is typed in, value, number format).
Cell = tuple[str, str | None, object, str]

INPUTS = {
    "margin_floor": ("Margin floor", SHARE),
    "compute_usd": ("Compute a run", FINE),
    "fixed_monthly_usd": ("Fixed costs a month", CENTS),
    "card_fee_share": ("Card fee, share", SHARE),
    "card_fee_usd": ("Card fee an invoice", CENTS),
    "opening_cash_usd": ("Opening cash", CENTS),
    "planned_run_usd": ("Model cost of a run", FINE),
}
FLOOR, COMPUTE, FIXED, FEE_SHARE, FEE, OPENING, RUN = (f"Assumptions!$B${row}" for row in range(1, len(INPUTS) + 1))


class Book:
    def __init__(self, book: Any) -> None:
        self.book, self.heading = book, book.add_format({"bold": True, "bottom": 1, "text_wrap": True})

    def sheet(self, name: str, rows: list[list[Cell]]) -> None:
        sheet = self.book.add_worksheet(name)
        for x, cell in enumerate(rows[0]):
            sheet.write_string(0, x, cell[0], self.heading)
        for y, row in enumerate(rows, 1):
            for x, cell in enumerate(row):
                self.write(sheet, y, x, cell)
        sheet.set_column(0, len(rows[0]), 14)
        sheet.freeze_panes(1, 1)

    def write(self, sheet: Any, y: int, x: int, cell: Cell) -> None:
        _, formula, value, number_format = cell
        typed = formula is None and isinstance(value, Decimal | int)
        style = self.book.add_format({"num_format": number_format} | ({"font_color": "#1F4FD8"} if typed else {}))
        if formula:
            sheet.write_formula(y, x, f"={formula}", style, "" if value is None else value)
        elif isinstance(value, str):
            sheet.write_string(y, x, value)
        else:
            sheet.write(y, x, value, style)


def workbook(economics: Economics) -> bytes:
    file, values = io.BytesIO(), dict(economics.assumptions) | {"planned_run_usd": economics.planned_run_usd}
    with xlsxwriter.Workbook(file, {"in_memory": True}) as opened:
        book, inputs = Book(opened), opened.add_worksheet("Assumptions")
        inputs.set_column(0, 1, 24)
        for y, (name, (label, number_format)) in enumerate(INPUTS.items()):
            inputs.write_string(y, 0, label)
            book.write(inputs, y, 1, (label, None, values[name], number_format))
        for y, note in enumerate(("Blue cells are inputs; the rest are formulas.", *economics.notes), len(INPUTS) + 1):
            inputs.write_string(y, 0, note)
        book.sheet("Tiers", [_tier(economics, tier, row) for row, tier in enumerate(economics.tiers, 2)])
        book.sheet("Scenarios", [_scenario(economics, plan.scenario) for plan in economics.plan])
        for row, plan in enumerate(economics.plan, 2):
            book.sheet(f"Plan {plan.scenario}", _months(economics, plan, row))
    return file.getvalue()


def _tier(economics: Economics, tier: TierFigures, row: int) -> list[Cell]:
    price, runs, cap, fee = f"B{row}", f"E{row}", f"F{row}", f"H{row}"
    # Rounding first keeps a binary fraction just under a step from falling to the step below.
    from_price = f"MAX(0,ROUNDDOWN(ROUND({price}*(1-{FLOOR})/{runs}-{COMPUTE},10),4))"
    derived = tier.price_usd and economics.cap_override_usd is None

    def margin(run: str, fees: str = "0") -> str:
        return f'IF({price}>0,1-(({run}+{COMPUTE})*{runs}+{fees})/{price},"")'

    return [
        ("Tier", None, tier.name, ""),
        ("Price", None, tier.price_usd, CENTS),
        ("Quickstarts", None, tier.quickstarts, "0"),
        ("Days between runs", None, DAYS_APART[tier.cadence], "0"),
        ("Runs a month", f"C{row}*{DAYS_A_MONTH}/D{row}", tier.runs_a_month, COUNT),
        ("Cap a run", from_price if derived else None, tier.cap_usd, FINE),
        ("Model cost of a run", f"MIN({RUN},{cap})", tier.run_usd, FINE),
        ("Card fee", f"IF({price}>0,{price}*{FEE_SHARE}+{FEE},0)", tier.card_fee_usd, CENTS),
        ("Margin", margin(f"G{row}"), tier.margin, SHARE),
        ("Margin after fees", margin(f"G{row}", fee), tier.margin_after_fees, SHARE),
        ("Margin at cap", margin(cap), tier.margin_at_cap, SHARE),
        ("Margin at cap, after fees", margin(cap, fee), tier.margin_at_cap_after_fees, SHARE),
    ]


def _scenario(economics: Economics, name: str) -> list[Cell]:
    scenario = economics.assumptions.scenarios[name]
    return [
        ("Scenario", None, name, ""),
        ("Signup growth", None, scenario.growth, SHARE),
        ("Churn", None, scenario.churn, SHARE),
        ("Every run at cap (1 or 0)", None, int(scenario.at_cap), "0"),
        *((f"First {tier.name} signups", None, scenario.signups.get(tier.name, 0), COUNT) for tier in economics.tiers),
    ]


def _months(economics: Economics, plan: Projection, scenario_row: int) -> list[list[Cell]]:
    return [list(_month(economics, month, y, scenario_row)) for y, month in enumerate(plan.months, 1)]


def _month(economics: Economics, month: PlanMonth, y: int, scenario_row: int) -> Iterator[Cell]:
    names, first = [tier.name for tier in economics.tiers], y == 1
    growth, churn, at_cap = (f"Scenarios!${column}${scenario_row}" for column in "BCD")

    def here(x: int, back: int = 0) -> str:
        return str(xl_rowcol_to_cell(y - back, x))

    def over_tiers(each: str) -> str:
        """Customers times `each`, in which # stands for the tier's row."""
        return "+".join(f"{here(1 + len(names) + n)}*{each.replace('#', f'${n + 2}')}" for n in range(len(names)))

    yield "Month", None, month.month, "yyyy-mm"
    for n, name in enumerate(names):
        start = f"Scenarios!{xl_rowcol_to_cell(scenario_row - 1, 4 + n, True, True)}"
        yield f"New {name}", start if first else f"{here(1 + n, 1)}*(1+{growth})", month.signups[name], COUNT
    for n, name in enumerate(names):
        kept = "" if first else f"{here(1 + len(names) + n, 1)}*(1-{churn})+"
        yield f"{name} customers", kept + here(1 + n), month.customers[name], COUNT
    x = 1 + 2 * len(names)
    profit, cash = here(x + 5), here(x + 6)
    yield "MRR", over_tiers("Tiers!$B#"), month.mrr_usd, CENTS
    yield "Models", over_tiers(f"Tiers!$E#*IF({at_cap}=1,Tiers!$F#,Tiers!$G#)"), month.model_usd, CENTS
    yield "Compute", over_tiers(f"Tiers!$E#*{COMPUTE}"), month.compute_usd, CENTS
    yield "Card fees", over_tiers("Tiers!$H#"), month.card_fees_usd, CENTS
    yield "Fixed", FIXED, month.fixed_usd, CENTS
    yield "Profit", f"{here(x)}-SUM({here(x + 1)}:{here(x + 4)})", month.profit_usd, CENTS
    yield "Cash", f"{OPENING if first else here(x + 6, 1)}+{profit}", month.cash_usd, CENTS
    yield "Runway, months", f'IF({profit}<0,MAX({cash},0)/-{profit},"")', month.runway_months, "#,##0.0"
