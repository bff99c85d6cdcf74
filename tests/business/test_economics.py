import csv
from collections import Counter
from datetime import date
from decimal import Decimal

import openpyxl
import pytest

from business import tiers
from business.economics import work_out
from business.sample import Sample
from flows import economics
from flows import tiers as measured
from models.errors import BadInput
from reports import economics as report
from tests.records import save_run
from warehouse.query import query

TODAY = date(2026, 12, 5)


def worked_out(costs, given=None, **more):
    return work_out(given or tiers.assumptions(), Sample(Counter(map(Decimal, costs))), TODAY, source="test", **more)


def test_the_caps_keep_the_floor_and_fees_come_on_top():
    found = worked_out([])
    assert [str(tier.cap_usd) for tier in found.tiers] == ["0.0135", "0.0470", "0.0279"]
    assert (found.tiers[1].margin_at_cap, found.tiers[1].margin_at_cap_after_fees) == (0.7, 0.6649)
    assert (found.mean_usd, found.tiers[1].over_cap) == (None, None) and "Too few runs" in found.notes[0]


def test_a_file_of_costs_gives_its_spread_and_frees_cap_is_the_median_of_paid_runs(cli, tmp_path):
    costs = ["0,00"] * 20 + [f"0,{n * 3:03}" for n in range(1, 21)]
    rows = "".join(f"r{n};{cost}\r\n" for n, cost in enumerate(costs))
    (tmp_path / "costs.csv").write_text(f"March\r\n\r\nRun;Cost (USD)\r\n{rows};\r\nTotal;0,63\r\n", "utf-16")
    found = cli("econ", "--costs", "costs.csv", "--json").json
    assert [found[name] for name in ("runs", "mean_usd", "median_usd", "p95_usd")] == [40, "0.0158", "0.0015", "0.0540"]
    assert [(tier["cap_usd"], tier["over_cap"]) for tier in found["tiers"]] == [
        ("0.0315", 0.25),
        ("0.0470", 0.125),
        ("0.0279", 0.275),
    ]


def test_a_careless_cap_burns_the_cash():
    careful, careless = worked_out([]).plan[2], worked_out([], cap_override=Decimal("0.50")).plan[2]
    first = careful.months[0]
    assert (len(careful.months), first.month, first.mrr_usd) == (18, date(2027, 1, 1), Decimal("172.75"))
    assert (first.profit_usd, careful.cash_runs_out, careless.profitable_from) == (Decimal("88.91"), None, None)
    assert careless.cash_runs_out == date(2027, 4, 1)


def test_the_homes_file_changes_an_assumption_and_a_misspelt_key_is_refused(tmp_path):
    (tmp_path / "assumptions.toml").write_text("[tiers.Team]\r\nprice_usd = 99\r\ncadence = 'Nightly'\r\n", "utf-8-sig")
    assert tiers.price_list(tmp_path).caps[1].cap_usd == Decimal("0.0970")
    (tmp_path / "assumptions.toml").write_text("margin_flor = 0.5")
    with pytest.raises(BadInput, match="margin_flor"):
        tiers.assumptions(tmp_path)


def as_rounded(cell):
    """A saved figure is rounded as its cell shows it, and a formula's is not."""
    if cell.value in (None, ""):
        return ""
    margin = 0.051 if cell.number_format == "#,##0.0" else 0.0051 if cell.number_format.endswith("0.00") else 0.0001
    return pytest.approx(cell.value, abs=margin)


def test_the_workbook_recalculates_to_our_figures_and_follows_a_changed_input(tmp_path):
    import formulas

    given = tiers.assumptions()
    _, drivers, book = report.export(worked_out(["0.02"] * 30), tmp_path)
    expected = report.export(
        worked_out(["0.02"] * 30, given.model_copy(update={"margin_floor": Decimal("-3")})), tmp_path / "b"
    )
    model = formulas.ExcelModel().loads(str(book)).finish()
    live = [
        (sheet.title, cell.coordinate)
        for sheet in openpyxl.load_workbook(book)
        for row in sheet
        for cell in row
        if cell.data_type == "f"
    ]
    assert len(live) > 700
    for ours, inputs in ((book, {}), (expected[2], {"'[plan.xlsx]ASSUMPTIONS'!B1": -3})):
        solved, saved = model.calculate(inputs=inputs), openpyxl.load_workbook(ours, data_only=True)
        for sheet, place in live:
            value, ours_cell = solved[f"'[plan.xlsx]{sheet.upper()}'!{place}"].value[0, 0], saved[sheet][place]
            assert value == as_rounded(ours_cell), (sheet, place)
    rows = list(csv.DictReader(drivers.read_text().splitlines()))
    assert (len(rows), rows[0]["month_start"], rows[0]["team_model_usd_per_run"]) == (54, "2027-01-01", "0.020000")


def test_margins_are_by_account_and_month_with_radar_apart(context):
    acme = {"account": "Acme", "tier": "team"}
    save_run(context, "a", usd="0.488", labels=acme)
    save_run(context, "b", day=31, labels=acme)
    save_run(context, "c", usd="9", labels=acme | {"origin": "radar"})
    economics.from_warehouse(context)
    economics.from_warehouse(context, cap=Decimal(1))
    rows = query(context.lake, "SELECT month(month), kind, margin, paid_calls_usd FROM account_margins ORDER BY ALL")
    assert [tuple(row.values()) for row in rows] == [
        (3, "customer", 0.99, Decimal("0.488")),
        (3, "radar", None, 9),
        (4, "customer", 1.0, 0),
    ]
    assert query(context.lake, "SELECT max(cap_usd) AS cap FROM tier_margins") == [
        {"cap": measured.cap_for(context, "Team")}
    ]
