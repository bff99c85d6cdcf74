from collections.abc import Iterator
from pathlib import Path

from models.rows.work import WorkItemRow
from models.work import WorkList
from pipelines import evidence

FILES = ("work/*/work.json",)


def rows(folder: Path) -> Iterator[WorkItemRow]:
    for item in evidence.load(folder / "work.json", WorkList).items:
        yield WorkItemRow.model_validate(dict(item, state=item.state, snoozed_until=item.until))
