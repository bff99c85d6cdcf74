from collections.abc import Iterator
from pathlib import Path

from models.base import Row
from models.radar import Scan
from models.rows.radar import RadarPageRow, ScanRow
from pipelines import evidence

FILES = ("radar/*/scan.json",)


def rows(folder: Path) -> Iterator[Row]:
    scan = evidence.load(folder / "scan.json", Scan)
    counts = {"ranked": len(scan.pages), "left_out": len(scan.left_out), "model_used": scan.trial.used}
    yield ScanRow.model_validate(dict(scan) | dict(scan.trial) | counts)
    for rank, page in enumerate(scan.pages, 1):
        place = {"scan_id": scan.id, "rank": rank, "priority": page.priority, "chosen": page.target in scan.top}
        yield RadarPageRow.model_validate(dict(page) | place)
