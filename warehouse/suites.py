"""The checks: one for each table's key, and one for each .toml file in `checks/`. Great Expectations judges them."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from models.check import Checked, Failure
from models.errors import FirstRunError
from warehouse import schema, store
from warehouse.query import connect, verify

NAMED_ROWS = 20


@dataclass(frozen=True)
class Suite:
    name: str
    sql: str
    tables: Sequence[str]
    """A failure stops what reads these."""
    identify: Sequence[str]
    expect: Sequence[dict[str, Any]]


@cache
def suites() -> tuple[Suite, ...]:
    declared = map(_declared, sorted(Path(__file__).with_name("checks").glob("*.toml")))
    return (*(_keys(name, kind.key) for name, kind in schema.tables().items()), *declared)


def _declared(path: Path) -> Suite:
    rows = path.with_suffix(".sql")
    sql = rows.read_text("utf-8") if rows.exists() else f'FROM "{path.stem}"'
    return Suite(path.stem, sql, **tomllib.loads(path.read_text("utf-8")))


def _keys(table: str, key: Sequence[str]) -> Suite:
    columns = ", ".join(f'"{name}"' for name in key)
    sql = f'SELECT {columns}, count(*) AS _copies FROM "{table}" GROUP BY ALL'
    once = {"says": "no key is there twice", "type": "expect_column_values_to_be_in_set", "column": "_copies"}
    required = [
        {"says": f"{column.name} is never null", "type": "expect_column_values_to_not_be_null", "column": column.name}
        for column in schema.columns(schema.tables()[table])
        if column.name in key and not column.nullable
    ]
    return Suite(f"{table}_keys", sql, [table], key, [{**once, "value_set": [1]}, *required])


_verdicts: dict[tuple[str, frozenset[Path]], list[Failure]] = {}


def check(lake: Path, chosen: Sequence[Suite]) -> Checked:
    failures = [failure for suite in chosen for failure in _failures(lake, suite)]
    return Checked(expectations=sum(len(suite.expect) for suite in chosen), failures=tuple(failures))


def _failures(lake: Path, suite: Suite) -> list[Failure]:
    """A suite whose files have not changed is judged once in a process, however many stages depend on it."""
    names = schema.needed(suite.sql)
    with store.reading(lake) as batches:
        files = [path for paths in store.files(batches, names).values() for path in paths]
        verify(files)
        if not files:
            return []
        if (key := (suite.name, frozenset(files))) not in _verdicts:
            with connect(lake, names) as database:
                frame = database.sql(suite.sql).df()
            _verdicts[key] = _judge(suite, frame) if len(frame) else []
    return _verdicts[key]


@cache
def _asset() -> Any:
    import great_expectations as gx
    from great_expectations.data_context.types.base import ProgressBarsConfig

    context = gx.get_context(mode="ephemeral")
    context.variables.progress_bars = ProgressBarsConfig(globally=False)
    return (
        context.data_sources.add_pandas("lake").add_dataframe_asset("rows").add_batch_definition_whole_dataframe("all")
    )


def _judge(suite: Suite, frame: Any) -> list[Failure]:
    batch, failures = _asset().get_batch({"dataframe": frame}), []
    for expected in suite.expect:
        answer = batch.validate(_expectation(expected), result_format="SUMMARY")
        if answer.success:
            continue
        if "unexpected_count" not in answer.result:
            raise FirstRunError(f"The check {suite.name} could not judge whether {expected['says']}.")
        places = answer.result["partial_unexpected_index_list"][:NAMED_ROWS]
        rows = frame.loc[places, list(suite.identify)].astype(str).to_dict("records")
        count, tables = answer.result["unexpected_count"], tuple(suite.tables)
        failures.append(Failure(check=suite.name, expected=expected["says"], tables=tables, count=count, rows=rows))
    return failures


def _expectation(expected: dict[str, Any]) -> Any:
    from great_expectations import expectations

    kind = getattr(expectations, re.sub(r"(?:^|_)(.)", lambda word: word[1].upper(), expected["type"]))
    return kind(**{name: value for name, value in expected.items() if name not in ("says", "type")})
