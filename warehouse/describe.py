"""The schema, for people."""

import inspect
from pathlib import Path
from typing import Any

from warehouse import schema
from warehouse.query import connect


def describe(lake: Path) -> list[dict[str, Any]]:
    relations: list[dict[str, Any]] = []
    for name, kind in sorted(schema.tables().items()):
        columns = [{"name": each.name, "type": each.type, "about": each.about} for each in schema.columns(kind)]
        about = " ".join((inspect.getdoc(kind) or "").split())
        relations.append({"name": name, "kind": "table", "about": about, "key": kind.key, "columns": columns})
    with connect(lake, schema.names()) as database:
        for name, view in schema.views().items():
            described = database.execute(f'DESCRIBE "{name}"').fetchall()
            columns = [{"name": column, "type": type_, "about": ""} for column, type_, *_ in described]
            relations.append({"name": name, "kind": "view", "about": view.about, "key": (), "columns": columns})
    return relations
