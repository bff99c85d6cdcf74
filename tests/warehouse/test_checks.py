from datetime import timedelta

import pyarrow
import pyarrow.parquet
import pytest

from flows import checking
from flows.loading import load_pending
from models.errors import CheckFailed, FirstRunError
from tests.conftest import bare_context
from tests.records import NOON, save_run
from warehouse import store, suites

IN_THE_PROOF = NOON + timedelta(seconds=6)
# Each run has one column of its rows in one table spoilt, and fails the expectation beside it.
FAULTS = [
    ("runs", "status", "great", "a run has a known status"),
    ("runs", "outcome", "great", "a run has a known outcome"),
    ("runs", "outcome", None, "a run has an outcome once it has a status"),
    ("runs", "outcome", "passes", "a run that passes ran a step"),
    ("runs", "seconds", -1.0, "a run ends after it starts"),
    ("runs", "model_cost_usd", 7, "a run's calls add up to its cost"),
    ("costs", "usd", -1, "no cost is negative"),
    ("costs", "input_tokens", -1, "no count of input tokens is negative"),
    ("costs", "output_tokens", -1, "no count of output tokens is negative"),
    ("costs", "called", IN_THE_PROOF, "no paid call falls within a proof"),
    ("costs", "id", None, "id is never null"),
    ("breaks", "confidence", 1.5, "a confidence is from 0 to 1"),
    ("attempts", "passed", False, "every verified run has a passing proof"),
    ("steps", "position", 1, "no key is there twice"),
    ("repairs", "run_id", "run-14-gone", "every row's run is in the warehouse"),
]


def spoil(lake, table, run, column, value):
    (file,) = lake.glob(f"batches/*/{table}/*.parquet")
    data = pyarrow.parquet.read_table(file)
    rows = [row | {column: value} if row.get("run_id", row.get("id")) == run else row for row in data.to_pylist()]
    rows += [row for row in rows if table == "steps" and row["run_id"] == run]
    file.unlink()
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows, data.schema), lake / "spoilt")
    store.add(file.parent.parent, table, lake / "spoilt")


@pytest.fixture(scope="module")
def spoilt(tmp_path_factory):
    context = bare_context(tmp_path_factory.mktemp("checks"))
    for n in range(len(FAULTS)):
        save_run(context, f"run-{n:02}", "verified", usd="0.01", steps_run=0)
    save_run(context, "sound", "verified", usd="0.01")
    before = checking.run(context)
    for n, (table, column, value, _) in enumerate(FAULTS):
        spoil(context.lake, table, f"run-{n:02}", column, value)
    return context, before, checking.run(context)


def test_sound_rows_pass_and_are_never_named(spoilt):
    _, before, after = spoilt
    assert before.failures == ()
    assert not [failure for failure in after.failures if "sound" in failure.sentence]


@pytest.mark.parametrize("n", range(len(FAULTS)), ids=[fault[3] for fault in FAULTS])
def test_each_check_fails_and_names_the_row(spoilt, n):
    (failure,) = [failure for failure in spoilt[2].failures if failure.expected == FAULTS[n][3]]
    assert f"run-{n:02}" in failure.sentence


def test_a_failed_check_stops_only_what_reads_its_tables(spoilt):
    checking.require(spoilt[0], ["packages"])
    with pytest.raises(CheckFailed, match=r"id=run-\d"):
        checking.require(spoilt[0], ["runs"])


def test_a_check_of_a_missing_column_is_a_fault_and_no_pass(context):
    save_run(context, "a")
    load_pending(context)
    expect = [{"says": "x", "type": "expect_column_values_to_not_be_null", "column": "misspelt"}]
    with pytest.raises(FirstRunError, match="could not judge"):
        suites.check(context.lake, [suites.Suite("typo", "FROM runs", ["runs"], ["id"], expect)])
