"""Each file in `detections/` is a query with a row for each occurrence. Rows of one key are one problem."""

import hashlib
from collections.abc import Iterator
from pathlib import Path

from models.trace import Detection
from warehouse.query import query

QUERIES = Path(__file__).with_name("detections")
GROUPED = Path(__file__).with_name("sql") / "detections.sql"


def standing(lake: Path) -> Iterator[Detection]:
    for path in sorted(QUERIES.glob("*.sql")):
        for row in query(lake, GROUPED.read_text("utf-8").replace("{occurrences}", path.read_text("utf-8"))):
            name = hashlib.sha256(f"{path.stem} {row['key']}".encode()).hexdigest()[:10]
            yield Detection(**row, id=name, kind=path.stem)
