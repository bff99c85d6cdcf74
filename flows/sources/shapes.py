from collections.abc import Iterator
from pathlib import Path

from models.rows.radar import ShapeRow
from models.runbook import Runbook
from pipelines import evidence

FILES = ("runs/*/runbook.json",)


def rows(folder: Path) -> Iterator[ShapeRow]:
    from pipelines.radar import shape

    yield ShapeRow(run_id=folder.name, **dict(shape.of(evidence.load(folder / "runbook.json", Runbook))))
