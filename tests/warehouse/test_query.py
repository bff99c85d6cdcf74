import csv
from decimal import Decimal

import duckdb
import pandas
import pytest

from flows.loading import load_pending
from models.errors import BadInput, OverLimit
from tests.conftest import bare_context
from tests.records import save_run
from warehouse import schema
from warehouse.query import query, select


@pytest.fixture(scope="module")
def lake(tmp_path_factory):
    context = bare_context(tmp_path_factory.mktemp("it's [a] lake=1"))
    save_run(context, "a", "failed", usd="0.00000042")
    load_pending(context)
    save_run(context, "a", "verified", usd="0.00000042")
    save_run(context, "b", usd="100")
    load_pending(context)
    return context.lake


def contents(lake):
    return {path: path.read_bytes() for path in lake.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "sql",
    [
        "DELETE FROM runs",
        "SELECT 1; DROP VIEW runs",
        "SET enable_external_access = true",
        "COPY (SELECT 1) TO '{file}'",
        "EXPLAIN ANALYZE COPY (SELECT 1) TO '{file}'",
        "WITH x AS (COPY (SELECT 1) TO '{file}') SELECT 1",
        "WITH éé AS (/* é */ Copy (SELECT 1) TO '{file}') SELECT 1",
        "FROM \"Query\" /* x */ ('WITH x AS (CO' || 'PY (SELECT 1) TO ''{file}'') SELECT 1')",
        "ATTACH '{file}.db'",
        "EXPORT DATABASE '{file}.out'",
        "FROM read_text('{outside}')",
        "",
    ],
)
def test_a_query_cannot_write_or_read_outside_the_lake(lake, tmp_path, sql):
    before, file = contents(lake), str(next(lake.rglob("runs/*.parquet"))).replace("'", "''")
    (tmp_path / "private.txt").write_text("private")
    with pytest.raises(BadInput, match=r"one SELECT|no other file"):
        query(lake, "-- runs\n" + sql.format(file=file, outside=tmp_path / "private.txt"))
    assert contents(lake) == before


def test_reading_statements_of_every_kind_are_answered(lake):
    assert query(lake, "PIVOT runs ON status USING count(*) GROUP BY target") == [
        {"target": "/docs/start.md", "passed": 1, "verified": 1}
    ]
    assert {"name": "page_health"} in query(lake, "SHOW TABLES")
    assert query(lake, "DESCRIBE RUNS;")[0]["column_name"] == "id"
    assert query(lake, 'SELECT \'copy; query(\' AS "copy", 2 AS "copy"') == [{"copy": "copy; query(", "copy_1": 2}]


def test_money_is_exact_and_unpadded(lake):
    amounts = [row["usd"] for row in query(lake, "SELECT usd FROM costs ORDER BY usd")]
    assert [f"{amount:f}" for amount in amounts] == ["0.00000042", "100"]
    assert query(lake, "SELECT sum(usd) AS usd FROM cost_by_day") == [{"usd": Decimal("100.00000042")}]


def test_a_mistake_is_named(lake):
    with pytest.raises(BadInput, match=r"no table or view named rnus; choose from .*runs"):
        query(lake, "FROM rnus")
    with pytest.raises(OverLimit, match="more than 5 rows"):
        select(lake, "FROM range(1000000000)", max_rows=5)


def test_every_table_and_view_is_documented_and_answers_on_a_new_home(context):
    assert all(kind.__doc__ for kind in schema.tables().values())
    assert all(view.about for view in schema.views().values())
    assert query(context.lake, "SHOW TABLES") == [{"name": name} for name in sorted(schema.names())]
    assert query(context.lake, "FROM page_health") == []
    assert not context.home.exists()


def test_plain_duckdb_and_pandas_read_the_lake(lake, monkeypatch):
    monkeypatch.chdir(lake)
    with duckdb.connect() as database:
        database.execute((lake / "views.sql").read_text())
        assert database.sql("SELECT id, status FROM runs ORDER BY 1").fetchall() == [("a", "verified"), ("b", "passed")]
        assert database.sql("SELECT runs FROM page_health").fetchall() == [(2,)]
    runs = pandas.concat(map(pandas.read_parquet, lake.glob("batches/*/runs/*.parquet")))
    runs = runs.sort_values("_loaded").drop_duplicates("id", keep="last").query("not _deleted")
    assert dict(zip(runs.id, runs.status, strict=True)) == {"a": "verified", "b": "passed"}


def test_the_command_prints_a_table_json_or_csv(cli, context):
    save_run(context, "a", usd="0.0178", target="=1+1\x1b[2J")
    sql = "SELECT target, model_cost_usd AS usd FROM runs"
    assert cli("sql", sql, "--json").json == {"rows": [{"target": "=1+1\x1b[2J", "usd": "0.0178"}]}
    assert cli("sql", "-", "--csv", stdin=sql).out.splitlines() == ["target,usd", "'=1+1\x1b[2J,0.0178"]
    assert "=1+1\ufffd[2J   0.0178" in cli("sql", sql).out
    refused = cli("sql", "DROP VIEW runs", "--json")
    assert (refused.exit, refused.json["error"]["code"]) == (2, "bad_input")


def test_lists_and_maps_are_json_in_every_form(cli, context):
    save_run(context, "a", usd="0.5", target="é.md")
    sql = "SELECT list(target) AS pages, histogram(started::DATE) AS days, [0.5] AS usd FROM runs"
    assert cli("sql", sql, "--json").json == {"rows": [{"pages": ["é.md"], "days": {"2026-03-01": 1}, "usd": ["0.5"]}]}
    _, cells = csv.reader(cli("sql", sql, "--csv").out.splitlines())
    assert cells == [
        '["é.md"]',
        '{"2026-03-01": 1}',
        '["0.5"]',
    ]
