"""A batch. Its runs have folders of their own, so its only costs are those of lost workers."""

from collections.abc import Iterator
from pathlib import Path

from models.base import Row
from models.batch import Batch
from models.rows.batches import BatchPageRow, BatchRow
from models.rows.costs import CostRow
from pipelines import evidence

FILES = ("batches/*/batch.json",)


def rows(folder: Path) -> Iterator[Row]:
    batch = evidence.load(folder / "batch.json", Batch)
    exit_code = batch.exit_code if batch.finished else None
    yield BatchRow.model_validate(dict(batch, pages=len(batch.pages), spent_usd=batch.spent_usd, exit_code=exit_code))
    for page in batch.pages:
        figures = {"run_id": page.run_id, "tries": len(page.tries), "spent_usd": page.spent_usd}
        yield BatchPageRow.model_validate(dict(page, batch=batch.id, account=page.labels.account, **figures))
        yield from (CostRow.of(cost, "batch", batch.id, page.labels) for cost in page.lost)
