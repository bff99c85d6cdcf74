from collections.abc import Iterator
from pathlib import Path

from models.rows.spans import DetectionRow
from models.trace import Detection
from pipelines import evidence

FILES = ("detections/*/detection.json",)


def rows(folder: Path) -> Iterator[DetectionRow]:
    yield DetectionRow.model_validate(dict(evidence.load(folder / "detection.json", Detection)))
