"""The cost mart over a million runs, against the same query in plain DuckDB on one Parquet file."""

import statistics
import tempfile
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from pathlib import Path

import duckdb

from benchmarks.timing import clocked
from models.config import Labels
from models.cost import Cost
from models.rows.costs import CostRow
from warehouse import load, schema, upkeep
from warehouse.draft import Draft
from warehouse.query import connect, select

RUNS, LATER_LOADS, REPEATS = 1_000_000, 10, 9
FIRST_DAY = datetime(2026, 1, 1, tzinfo=UTC)
LABELS = [Labels(tier=tier) for tier in ("free", "team", "scale")]


def measure() -> dict[str, float]:
    """`ratio` is for a compacted lake, and `ratio_uncompacted` is with ten small loads on top of it."""
    with tempfile.TemporaryDirectory() as name:
        lake, file = Path(name, "lake"), Path(name, "costs.parquet")
        _load(lake, range(RUNS // 2))
        _load(lake, range(RUNS // 2, RUNS - LATER_LOADS))
        upkeep.compact(lake)
        for n in range(RUNS - LATER_LOADS, RUNS):
            _load(lake, range(n, n + 1))
        with connect(lake, ["costs"]) as database:
            rows = database.sql("FROM costs").to_arrow_table()
        duckdb.from_arrow(rows).write_parquet(str(file))
        uncompacted = _ratio(lake, file)
        upkeep.compact(lake)
        return {"ratio": _ratio(lake, file), "size": RUNS, "ratio_uncompacted": uncompacted}


def _load(lake: Path, runs: range) -> None:
    draft = Draft()
    draft.add("benchmark", map(_call, runs))
    load.publish(lake, draft)


def _call(n: int) -> CostRow:
    at, usd = FIRST_DAY + timedelta(seconds=30 * n), Decimal(n % 997).scaleb(-4)
    cost = Cost(id=f"{n:x}", at=at, service="anthropic", purpose="repair", model=f"model-{n % 2}", usd=usd)
    return CostRow.of(cost, "run", f"{at:%Y%m%d-%H%M%S}-{n:06x}", LABELS[n % 3])


def _ratio(lake: Path, file: Path) -> float:
    def plain() -> object:
        with duckdb.connect() as database:
            database.execute(f"SET TimeZone = 'UTC'; CREATE VIEW costs AS FROM '{file}'")
            return database.execute(schema.views()["cost_by_day"].sql).fetchall()

    def ours() -> object:
        return select(lake, "FROM cost_by_day")[1]

    if ours() != plain():
        raise AssertionError("The two queries disagree.")
    return statistics.median(clocked(ours) / clocked(plain) for _ in range(REPEATS))
