import errno
import os
import shutil
import subprocess
import sys

import pytest

from flows import changes, extras, loading, precedents, tiers, upkeep
from flows.loading import load_pending
from models.run import Precedent
from pipelines.traces.recorder import recording
from tests.records import ERROR, run_state, save_run
from warehouse import store
from warehouse.query import query
from warehouse.upkeep import compact


def column(context, sql):
    return [next(iter(row.values())) for row in query(context.lake, sql)]


def load_and_get(context, path):
    load_pending(context)
    return path


def test_a_run_is_loaded_once_with_its_steps_breaks_costs_and_spans(context):
    folder = save_run(context, "a", "verified", usd="0.02", labels={"account": "acme", "tier": "team"}).parent
    with recording(context, folder, "firstrun.run") as recorder:
        recorder.cost(run_state("a", usd="0.02").costs[0])
    assert load_pending(context).folders == {folder}
    assert load_pending(context).folders == set()
    assert len(store.batches(context.lake)) == 1
    assert column(context, "SELECT passed FROM steps ORDER BY attempt") == [False, True]
    assert column(context, "SELECT class FROM breaks WHERE first") == ["docs_bug"]
    assert query(context.lake, "SELECT account, tier FROM costs") == [{"account": "acme", "tier": "team"}]
    assert column(context, "SELECT input_tokens FROM spans WHERE model = 'claude'") == [10]


def test_a_changed_folder_replaces_its_rows_and_no_others(context):
    save_run(context, "a", "verified")
    save_run(context, "b", "verified")
    load_pending(context)
    for status, breaks in (("passed", ["b"]), ("failed", ["a", "b"]), ("passed", ["b"])):
        save_run(context, "a", status)
        load_pending(context)
        assert column(context, "SELECT run_id FROM breaks ORDER BY 1") == breaks
    assert compact(context.lake) == 4
    assert column(context, "SELECT run_id FROM breaks") == ["b"]
    assert column(context, "SELECT status FROM runs ORDER BY id") == ["passed", "verified"]


def test_a_damaged_state_is_named_once_and_costs_no_other_row(context, caplog):
    damaged = save_run(context, "old")
    load_pending(context)
    damaged.write_text('{"format": 1, "id"')
    save_run(context, "new")
    assert [f"{damaged} is damaged" in problem for problem in load_pending(context).problems] == [True]
    assert str(damaged) in caplog.text
    assert load_pending(context).problems == []
    assert column(context, "SELECT id FROM runs ORDER BY 1") == ["new", "old"]


@pytest.mark.parametrize("table", ["runs", "loads", "precedents"])
def test_a_damaged_parquet_file_is_named_and_loaded_again(context, caplog, table):
    save_run(context, "a", "verified")
    shutil.rmtree(load_and_get(context, save_run(context, "no-evidence", usd="1")).parent)
    file = next(context.lake.glob(f"batches/*/{table}/*.parquet"))
    data = file.read_bytes()
    file.write_bytes(data[:50] + bytes([data[50] ^ 1]) + data[51:])
    with pytest.raises(store.DamagedFile, match=file.name):
        query(context.lake, f"FROM {table}")
    save_run(context, "b")
    load_pending(context)
    assert len(precedents.known(context)) == 1
    assert {"a", "b"} <= set(loading.healing(context, lambda: column(context, "SELECT id FROM runs")))
    assert column(context, "SELECT run_id FROM costs") == ["no-evidence"]
    assert f"{file} was damaged" in caplog.text


@pytest.mark.parametrize(
    "question",
    [lambda context: tiers.cap_for(context, "free"), extras.due, lambda context: changes.compare(context, "t", "t")],
    ids=["cap", "extras", "compare"],
)
def test_a_damaged_parquet_file_changes_no_answer(context, question):
    load_and_get(context, save_run(context, "a", "verified", usd="1", labels={"tag": "t"}))
    before = question(context)
    next(context.lake.glob("batches/*/runs/*.parquet")).write_bytes(b"PAR1")
    assert question(context) == before
    assert column(context, "SELECT id FROM runs") == ["a"]


def test_a_rebuild_keeps_the_rows_of_a_damaged_state_until_its_folder_is_deleted(context):
    damaged = load_and_get(context, save_run(context, "a", usd="1"))
    damaged.write_bytes(b"\0" * 100)
    assert len(loading.rebuild(context).problems) == 1
    assert column(context, "SELECT usd FROM costs") == [1]
    shutil.rmtree(damaged.parent)
    loading.rebuild(context)
    assert column(context, "SELECT usd FROM costs") == []


def test_a_failed_load_warns_and_the_next_picks_the_run_up(context, caplog, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    save_run(context, "a")
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        loading.load_or_warn(context)
    assert "No space left" in caplog.text
    assert column(context, "SELECT id FROM runs") == []
    load_pending(context)
    assert column(context, "SELECT id FROM runs") == ["a"]


def test_small_batches_are_merged_on_the_way(context, monkeypatch):
    monkeypatch.setattr("warehouse.upkeep.MANY_BATCHES", 2)
    for name in "abc":
        load_and_get(context, save_run(context, name))
    assert len(store.batches(context.lake)) == 1
    assert column(context, "SELECT id FROM runs ORDER BY 1") == ["a", "b", "c"]


def test_a_rebuild_follows_the_evidence_and_clean_removes_only_what_it_set_aside(context):
    save_run(context, "a")
    shutil.rmtree(load_and_get(context, save_run(context, "gone")).parent)
    loading.rebuild(context)
    context = context.model_copy(update={"cache": context.home / "cache", "environ": {"PATH": ""}, "engine": "podman"})
    assert upkeep.clean(context, 1, dry_run=False).paths == []
    listed = upkeep.clean(context, 0, dry_run=True).paths
    assert [len(list(path.rglob("runs/*.parquet"))) for path in listed] == [1]
    assert upkeep.clean(context, 0, dry_run=False).paths == listed
    assert not listed[0].exists()
    assert column(context, "SELECT id FROM runs") == ["a"]


def test_a_person_outranks_a_later_proof(context):
    said = Precedent(**ERROR, class_="network", text="acme", source="person")
    save_run(context, "a", precedents=(said,))
    load_and_get(context, save_run(context, "b", "verified", day=1))
    assert precedents.known(context) == (said,)


def test_a_new_home_starts_no_database(context):
    script = (
        "import sys; from firstrun import settings; from flows import loading, precedents;"
        "print(precedents.known(settings.context()), loading.load_pending(settings.context()).problems,"
        "*{'duckdb', 'dlt', 'pyarrow'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", script], env=context.environ, text=True) == "() []\n"
