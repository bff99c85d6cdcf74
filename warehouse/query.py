"""Read the lake. Each query gets a database in memory that can open the lake's files and nothing else."""

import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Any

from models.errors import BadInput, OverLimit
from warehouse import newest, schema, store

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

ASKS_THE_CATALOG = re.compile(r"(?i)\b(show|information_schema|duckdb_\w+|pg_\w+|sqlite_\w+)\b")
ALWAYS_VERIFIED_BYTES = 1_000_000
"""Parquet has no checksum of its own. A larger file's digest is compared when a query fails, and by the checks."""

Answer = tuple[list[str], list[tuple[Any, ...]]]


def query(lake: Path, sql: str, params: Sequence[object] = ()) -> list[dict[str, Any]]:
    columns, rows = select(lake, sql, params)
    return [dict(zip(columns, row, strict=True)) for row in rows]


def select(lake: Path, sql: str, params: Sequence[object] = (), max_rows: int | None = None) -> Answer:
    """The names of the columns, made unique, and the rows."""
    from warehouse import read_only

    with connect(lake, schema.names() if ASKS_THE_CATALOG.search(sql) else schema.needed(sql)) as database:
        read_only.require(database, sql)
        result = database.execute(sql, list(params) or None)
        rows = result.fetchall() if max_rows is None else result.fetchmany(max_rows + 1)
        if max_rows is not None and len(rows) > max_rows:
            raise OverLimit(f"The answer has more than {max_rows:,} rows; add a LIMIT or a WHERE.")
        amounts = any(str(column[1]).startswith("DECIMAL") for column in result.description)
        names = _unique([column[0] for column in result.description])
        return names, [tuple(map(_trimmed, row)) for row in rows] if amounts else rows


def has_rows(lake: Path, table: str) -> bool:
    """False only where the table is empty. It starts no database."""
    with store.reading(lake) as batches:
        return any((batch / table).is_dir() for batch in batches)


@contextmanager
def connect(lake: Path, names: Sequence[str]) -> Iterator["DuckDBPyConnection"]:
    """A database with these tables and views. `stored.TABLE` has the bookkeeping columns too."""
    import duckdb

    with store.reading(lake) as batches, database() as connection:
        files = store.files(batches, names)
        paths = [path for table in files.values() for path in table]
        verify([path for path in paths if path.stat().st_size <= ALWAYS_VERIFIED_BYTES])
        try:
            connection.execute(_definitions(lake, names, files))
            yield connection
        except duckdb.Error as error:
            verify(paths)
            raise _explained(error) from error


@contextmanager
def database() -> Iterator["DuckDBPyConnection"]:
    import duckdb

    with (
        tempfile.TemporaryDirectory(prefix="firstrun-") as spill,
        duckdb.connect(config={"autoinstall_known_extensions": False, "temp_directory": spill}) as connection,
    ):
        connection.execute("SET TimeZone = 'UTC'; SET enable_progress_bar = false; SET python_enable_replacements = 0")
        yield connection


def verify(paths: Sequence[Path]) -> None:
    for path in paths:
        if not store.intact(path):
            raise store.DamagedFile(path)


def _definitions(lake: Path, names: Sequence[str], files: dict[str, list[Path]]) -> str:
    statements = ["ATTACH ':memory:' AS stored"]
    for name in names:
        if kind := schema.tables().get(name):
            statements.append(f'CREATE VIEW stored."{name}" AS {newest.of_files(kind, files.get(name, []))}')
            statements.append(f'CREATE VIEW "{name}" AS ' + newest.live(kind, f'FROM stored."{name}"'))
        else:
            statements.append(f'CREATE VIEW "{name}" AS\n{schema.views()[name].sql}\n')
    allowed = (newest.literal(spelling(lake / store.BATCHES)) for spelling in (str, newest.unglobbed))
    statements.append(f"SET allowed_directories = [{', '.join(allowed)}]")
    return ";".join([*statements, "SET enable_external_access = false", "SET lock_configuration = true"])


def _explained(error: Exception) -> BadInput:
    text = " ".join(str(error).split("\n\nLINE ")[0].split())
    if missing := re.match(r"Catalog Error: Table with name (\S+) does not exist", text):
        return BadInput(
            f"There is no table or view named {missing[1]}; choose from {', '.join(sorted(schema.names()))}."
        )
    if text.startswith("Permission Error"):
        return BadInput("A query can read the warehouse's tables and no other file or address.")
    return BadInput(f"The query failed: {text}")


def _trimmed(value: object) -> object:
    """An amount without the zeros that its column pads it with."""
    if isinstance(value, Decimal) and "." in (text := format(value, "f")):
        return Decimal(text.rstrip("0"))
    return value


def _unique(names: list[str]) -> list[str]:
    taken: list[str] = []
    for name in names:
        spellings = (f"{name}_{n}" if n else name for n in range(len(names)))
        taken.append(next(spelling for spelling in spellings if spelling not in taken))
    return taken
