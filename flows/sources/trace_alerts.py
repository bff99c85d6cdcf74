"""The alerts of each neatlogs project that was read."""

from collections.abc import Iterator
from pathlib import Path

from models.rows.spans import AlertRow
from models.trace import Reading
from pipelines import evidence

FILES = ("traces/*/reading.json",)


def rows(folder: Path) -> Iterator[AlertRow]:
    return (AlertRow.model_validate(dict(alert)) for alert in evidence.load(folder / "reading.json", Reading).alerts)
