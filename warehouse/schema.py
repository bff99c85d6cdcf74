"""The tables, which are the `Row` classes in `models/rows/`, and the views, which are the files in `views/`."""

import importlib
import inspect
import pkgutil
import re
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from functools import cache
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from models import rows
from models.base import Row

MONEY_PLACES = 12
MONEY, TIME, JSON = f"DECIMAL(38, {MONEY_PLACES})", "TIMESTAMPTZ", "JSON"
TYPES = {str: "VARCHAR", int: "BIGINT", float: "DOUBLE", bool: "BOOLEAN", date: "DATE", datetime: TIME, Decimal: MONEY}
BOOKKEEPING = {"_origin": "VARCHAR", "_loaded": TIME, "_deleted": "BOOLEAN"}
"""In every file and in no view: the folder that a row came from, when, and whether that folder has since dropped it."""


@dataclass(frozen=True)
class Column:
    name: str
    field: str
    type: str
    about: str
    nullable: bool


@dataclass(frozen=True)
class View:
    sql: str
    about: str


@cache
def tables() -> dict[str, type[Row]]:
    modules = (
        importlib.import_module(f"{rows.__name__}.{found.name}") for found in pkgutil.iter_modules(rows.__path__)
    )
    kinds = (kind for module in modules for _, kind in inspect.getmembers(module, inspect.isclass))
    return {kind.table: kind for kind in kinds if issubclass(kind, Row) and "table" in vars(kind)}


@cache
def columns(kind: type[Row]) -> tuple[Column, ...]:
    return tuple(
        Column(
            field.alias or name,
            name,
            _sql_type(field.annotation),
            field.description or "",
            NoneType in get_args(field.annotation),
        )
        for name, field in kind.model_fields.items()
    )


def stored_types(kind: type[Row]) -> dict[str, str]:
    return {column.name: column.type for column in columns(kind)} | BOOKKEEPING


def _sql_type(annotation: Any) -> str:
    origin, inner = get_origin(annotation), [part for part in get_args(annotation) if part is not NoneType]
    if origin is Annotated:
        return _sql_type(inner[0])
    if origin is Literal:
        return _sql_type(type(inner[0]))
    if origin in (Union, UnionType) and len(kinds := set(map(_sql_type, inner))) == 1:
        return kinds.pop()
    if origin in (tuple, list) and _sql_type(inner[0]) == "VARCHAR":
        return "VARCHAR[]"
    return "VARCHAR" if annotation is Path else TYPES.get(annotation, JSON)


@cache
def views() -> dict[str, View]:
    texts = {path.stem: path.read_text("utf-8") for path in sorted(Path(__file__).with_name("views").glob("*.sql"))}
    return {name: View(text.strip().removesuffix(";"), heading(text)) for name, text in texts.items()}


def heading(sql: str) -> str:
    """The comment that a .sql file opens with."""
    comment = re.match(r"(?:--.*\n)*", sql)
    return " ".join(re.sub(r"(?m)^--", "", comment[0] if comment else "").split())


def needed(sql: str) -> list[str]:
    """The tables and views that `sql` may read, each after those that it reads itself."""
    order: dict[str, None] = {}
    seen: set[str] = set()

    def visit(text: str) -> None:
        for word in re.findall(r"\w+", text.lower()):
            if word not in seen and (word in tables() or word in views()):
                seen.add(word)
                if word in views():
                    visit(re.sub(r"(?m)^\s*--.*", "", views()[word].sql))
                order[word] = None

    visit(sql)
    return list(order)


def names() -> list[str]:
    return needed(" ".join([*tables(), *views()]))
