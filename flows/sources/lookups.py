from collections.abc import Iterator
from pathlib import Path

from models.base import Row
from models.lookup import Lookup
from models.rows.costs import CostRow
from models.rows.lookups import LookupRow
from pipelines import evidence

FILES = ("lookups/*/lookup.json",)


def rows(folder: Path) -> Iterator[Row]:
    found = evidence.load(folder / "lookup.json", Lookup)
    usd = sum(cost.usd for cost in found.costs)
    yield LookupRow.model_validate(dict(found, id=folder.name, calls=len(found.costs), usd=usd))
    yield from (CostRow.of(cost, found.job, folder.name) for cost in found.costs)
