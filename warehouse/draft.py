"""Rows on their way into the lake, as Arrow tables in which no key repeats."""

import operator
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from itertools import islice
from typing import Any

import pyarrow as pa
import pydantic_core

from models.base import Row
from models.money import rounded
from warehouse import schema

CHUNK = 20_000
ARROW = {
    "VARCHAR": pa.string(),
    "VARCHAR[]": pa.list_(pa.string()),
    "BIGINT": pa.int64(),
    "DOUBLE": pa.float64(),
    "BOOLEAN": pa.bool_(),
    "DATE": pa.date32(),
    schema.TIME: pa.timestamp("us", "UTC"),
    schema.MONEY: pa.decimal128(38, schema.MONEY_PLACES),
    schema.JSON: pa.string(),
}
CONVERSIONS: dict[str, Callable[[Any], object]] = {
    schema.MONEY: lambda amount: rounded(amount, schema.MONEY_PLACES),
    schema.JSON: lambda value: pydantic_core.to_json(value, inf_nan_mode="null").decode(),
}


def arrow_schema(kind: type[Row]) -> pa.Schema:
    return pa.schema({name: ARROW[type_] for name, type_ in schema.stored_types(kind).items()})


class Draft:
    def __init__(self) -> None:
        self.loaded = datetime.now(UTC)
        self.size = 0
        self._parts: dict[type[Row], list[pa.RecordBatch]] = {}

    def add(self, origin: str, rows: Iterable[Row]) -> None:
        """All of one folder's rows or, if reading them fails, none."""
        parts, stream = [], iter(rows)
        while chunk := list(islice(stream, CHUNK)):
            for kind in {type(row) for row in chunk}:
                parts.append((kind, self._converted(kind, [row for row in chunk if type(row) is kind], origin)))
        for kind, part in parts:
            self._parts.setdefault(kind, []).append(part)
            self.size += part.num_rows

    def delete(self, kind: type[Row], rows: list[dict[str, Any]]) -> None:
        """Mark these keys as gone, unless the draft holds them."""
        marks = [row | {"_loaded": self.loaded, "_deleted": True} for row in rows]
        self._parts.setdefault(kind, []).insert(0, pa.RecordBatch.from_pylist(marks, arrow_schema(kind)))

    def tables(self) -> dict[type[Row], pa.Table]:
        return {kind: _last_of_each_key(pa.Table.from_batches(parts), kind) for kind, parts in self._parts.items()}

    def _converted(self, kind: type[Row], rows: list[Row], origin: str) -> pa.RecordBatch:
        values = [_values(column, rows) for column in schema.columns(kind)]
        bookkeeping = [[value] * len(rows) for value in (origin, self.loaded, False)]
        return pa.record_batch([*values, *bookkeeping], schema=arrow_schema(kind))


def _values(column: schema.Column, rows: list[Row]) -> list[object]:
    values = list(map(operator.attrgetter(column.field), rows))
    if convert := CONVERSIONS.get(column.type, _text if column.type == "VARCHAR" else None):
        return [None if value is None else convert(value) for value in values]
    return values


def _text(value: object) -> bytes:
    # A file's name can hold bytes that are no text.
    return str(value).encode(errors="replace")


def _last_of_each_key(table: pa.Table, kind: type[Row]) -> pa.Table:
    keys = zip(*(table[name].to_pylist() for name in kind.key), strict=True)
    places = {key: place for place, key in enumerate(keys)}
    return table.combine_chunks() if len(places) == table.num_rows else table.take(sorted(places.values()))
