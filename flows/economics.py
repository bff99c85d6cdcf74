"""Work out the economics from the warehouse or from a file of costs."""

from collections import Counter
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path

from business import tiers
from business.economics import work_out
from business.sample import Sample
from flows import lake
from flows.loading import load_pending
from flows.tiers import measure_median, run_costs
from models.context import Context
from models.economics import Economics
from pipelines import cost_file, evidence

FOLDER, FILE = "economics", "economics.json"


def from_warehouse(context: Context, cap: Decimal | None = None) -> Economics:
    """The day's figures replace any earlier ones of that day in the warehouse. A what-if `cap` is not kept."""
    given, today = tiers.assumptions(context.home), datetime.now(UTC).date()
    load_pending(context)
    sample, months = run_costs(context), lake.ask(context, "account_months")
    economics = work_out(given, sample, today, source="warehouse", account_months=months, cap_override=cap)
    if cap is None:
        measure_median(context, given, sample)
        evidence.save(context.home / FOLDER / str(today) / FILE, economics)
        load_pending(context)
    return economics


def from_file(context: Context, path: Path, cap: Decimal | None = None) -> Economics:
    given, costs = tiers.assumptions(context.home), cost_file.read(path)
    sample, today = Sample(Counter(costs.values)), datetime.now(UTC).date()
    return work_out(given, sample, today, source=path.name, cap_override=cap, notes=costs.notes)
