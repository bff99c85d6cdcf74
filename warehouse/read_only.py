"""Refuse any SQL that could write. DuckDB lets a query write to each file that it may read."""

import re
from itertools import pairwise

import duckdb

from models.errors import BadInput

OPENINGS = {"select", "from", "with", "pivot", "("}
RUNS_TEXT = {"query", "json_execute_serialized_sql"}


def require(connection: duckdb.DuckDBPyConnection, sql: str) -> None:
    kinds, words = [statement.type.name for statement in connection.extract_statements(sql)], _words(sql)
    # A PIVOT is a statement of several parts.
    selects = kinds == ["SELECT"] or (kinds == ["MULTI"] and words[0] in OPENINGS)
    called = {word.strip('"') for word, following in pairwise(words) if following == "("}
    # A COPY may stand inside a WITH clause, or in a text that a function runs.
    if not selects or "copy" in words or called & RUNS_TEXT:
        raise BadInput("Give one SELECT statement; the warehouse is only ever changed by loading evidence.")


def _words(sql: str) -> list[str]:
    data, start = sql.encode().lower(), re.compile(rb'"\w*"|\w+|.', re.DOTALL)
    tokens = (start.match(data, place) for place, kind in duckdb.tokenize(sql) if kind.name != "comment")
    return [token[0].decode(errors="replace") for token in tokens if token]
