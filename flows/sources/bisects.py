from collections.abc import Iterator
from pathlib import Path

from models.followups import Bisect
from models.rows.bisects import BisectRow
from pipelines import evidence

FILES = ("followups/*/bisect.json",)


def rows(folder: Path) -> Iterator[BisectRow]:
    found = evidence.load(folder / "bisect.json", Bisect)
    yield BisectRow(**dict(found) | {"probes": len(found.probes)})
