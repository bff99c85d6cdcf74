"""The newest check of a repository's decisions."""

from collections.abc import Iterator
from pathlib import Path

from models.base import Row
from models.decision import Checked
from models.rows.agents import DecisionRow
from pipelines import evidence

FILES = ("decisions/*/check.json",)


def rows(folder: Path) -> Iterator[Row]:
    checked = evidence.load(folder / "check.json", Checked)
    for one in checked.decisions:
        more = {"places": [breach.place for breach in one.breaches], "file": f"decisions/{folder.name}/check.json"}
        yield DecisionRow.model_validate(dict(checked) | dict(one) | more)
