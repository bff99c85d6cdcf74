"""The SQL that makes one table out of many files: for each key, the row that was loaded last."""

from collections.abc import Sequence
from pathlib import Path

from models.base import Row
from warehouse import schema

TEMPLATES = Path(__file__).with_name("sql")


def literal(text: object) -> str:
    return "'" + str(text).replace("'", "''") + "'"


def _scan(kind: type[Row], paths: Sequence[str]) -> str:
    # The empty row gives a type to a column that older files lack, and to a table with no file.
    types = ", ".join(f'NULL::{type_} AS "{name}"' for name, type_ in schema.stored_types(kind).items())
    empty = f"SELECT {types} WHERE false"
    if not paths:
        return empty
    files = f"read_parquet([{', '.join(map(literal, paths))}], union_by_name = true, hive_partitioning = false)"
    return f"{empty} UNION ALL BY NAME FROM {files}"


def stored(kind: type[Row], largest: Sequence[str], others: Sequence[str]) -> str:
    """With the bookkeeping columns, and with deleted rows. No key repeats in `largest`, so most of it is just read."""
    if not others:
        return _scan(kind, largest)
    key = ", ".join(f'"{name}"' for name in kind.key)
    same_key = " AND ".join(f'largest."{name}" IS NOT DISTINCT FROM others."{name}"' for name in kind.key)
    template = (TEMPLATES / ("merged.sql" if largest else "newest.sql")).read_text("utf-8")
    return template.format(largest=_scan(kind, largest), others=_scan(kind, others), key=key, same_key=same_key)


def of_files(kind: type[Row], files: Sequence[Path]) -> str:
    paths = [unglobbed(path) for path in sorted(files, key=lambda path: path.stat().st_size)]
    return stored(kind, paths[-1:], paths[:-1])


def live(kind: type[Row], rows: str) -> str:
    names = ", ".join(f'"{column.name}"' for column in schema.columns(kind))
    return f"SELECT {names} FROM ({rows}) WHERE NOT _deleted"


def unglobbed(path: Path) -> str:
    return "".join(f"[{letter}]" if letter in "*?[" else letter for letter in str(path))


def portable_views(filled: set[str]) -> str:
    """Every table and view, for DuckDB alone, run from the lake's folder."""
    bodies = {name: view.sql for name, view in schema.views().items()}
    for name, kind in schema.tables().items():
        bodies[name] = live(kind, stored(kind, [], [f"batches/*/{name}/*.parquet"] if name in filled else []))
    views = (f'CREATE OR REPLACE VIEW "{name}" AS\n{bodies[name]};\n' for name in schema.names())
    return "\n".join(["SET TimeZone = 'UTC';\n", *views])
