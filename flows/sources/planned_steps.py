"""What a run's page says, to hold its trace against."""

from collections.abc import Iterator
from pathlib import Path

from models.rows.spans import PlannedStepRow
from models.runbook import Runbook
from pipelines import evidence

FILES = ("runs/*/runbook.json",)


def rows(folder: Path) -> Iterator[PlannedStepRow]:
    for step in evidence.load(folder / "runbook.json", Runbook).steps:
        texts = tuple(reading.text for reading in (step, *step.readings))
        yield PlannedStepRow(run_id=folder.name, n=step.n, file=step.file, line=step.line, texts=texts)
