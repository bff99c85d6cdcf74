"""The questions that the business asks the warehouse. Each is a file in `sql/`."""

from pathlib import Path
from typing import Any

Fact = dict[str, Any]


def ask(lake: Path, question: str, *parameters: object) -> list[Fact]:
    from warehouse.query import query

    return query(lake, (Path(__file__).with_name("sql") / f"{question}.sql").read_text("utf-8"), parameters)
