import json
from datetime import UTC, datetime
from decimal import Decimal

from flows import traces
from models.cost import Cost
from models.rows.sweeps import SweepFindingRow
from pipelines.traces import span_log
from pipelines.traces.ingest import Window
from pipelines.traces.recorder import recording, span_id_of
from tests.fakes import neatlogs
from tests.records import NOON, publish, rows, save_run
from tests.spans import MODEL, OPENLLMETRY, otlp, span

TOKENS = {"input_tokens": 131, "output_tokens": 7, "cache_read_tokens": 100, "cache_write_tokens": 20}
PAID = Cost(id="paid", at=NOON, service="anthropic", purpose="repair", model=MODEL, usd=Decimal("0.000152"), **TOKENS)


def paid_run(context, name, *untraced):
    folder = save_run(context, name, costs=(PAID, *untraced)).parent
    with recording(context, folder, "firstrun.run", run_id=name) as trace:
        trace.cost(PAID)
    return span_log.read(folder)[0].trace_id


def causes(run):
    for trace in run.traces:
        assert sum(found.usd for found in trace.differences) == trace.totals.usd - run.meter.usd
    return {trace.name: [(found.cause, found.finding) for found in trace.differences] for trace in run.traces}


def found_by_a_sweep(context, library, symptom):
    texts = dict.fromkeys(SweepFindingRow.model_fields, "f1") | {"scenarios": ()}
    publish(context, SweepFindingRow(**texts | {"library": library, "symptom": symptom, "api": "anthropic"}))


def test_a_whole_trace_agrees_and_a_killed_call_is_explained(context):
    flying = Cost(id="x", at=NOON, service="anthropic", purpose="repair", usd=Decimal(1), estimated=True, failed=True)
    paid_run(context, "a")
    paid_run(context, "b", flying)
    save_run(context, "free")
    assert [causes(run) for run in traces.reconcile(context, None, Window())] == [
        {"firstrun": []},
        {"firstrun": [("killed", None)]},
    ]


def test_neatlogs_copy_is_held_against_the_meter_and_never_replaces_the_runs_span(context):
    call = {"spanId": span_id_of("paid"), "spanType": "LLM", "model": MODEL, "promptTokens": 11, "completionTokens": 7}
    copy = {"traceId": paid_run(context, "a"), "createdAt": f"{datetime.now(UTC):%Y-%m-%d}", "spans": [call]}
    with neatlogs.api([copy]) as service:
        traces.take_in(neatlogs.reading(service, context), [], Window(), api=True)
    found_by_a_sweep(context, "neatlogs", "cache_left_out")
    (run,) = traces.reconcile(context, "last", Window())
    assert causes(run) == {"firstrun": [], "neatlogs_api": [("cache_left_out", "f1")]}
    assert rows(context, "SELECT sum(input_tokens) FROM spans") == [(131,)]


def test_too_many_tokens_are_unexplained_until_a_sweep_has_found_why(context, cli, tmp_path):
    trace = paid_run(context, "a")
    seen = span(1, OPENLLMETRY, trace=trace, parent=9, start=0.1, more={"gen_ai.usage.output_tokens": 8})
    (tmp_path / "a.json").write_text(json.dumps(otlp(seen, span(2, OPENLLMETRY, trace=trace, parent=9, start=60))))
    traces.take_in(context, [tmp_path / "a.json"], Window(), api=False)
    answer = cli("traces", "reconcile")
    assert answer.exit == 1 and "131 in and 8 out, where the provider billed 131 and 7" in answer.out
    found_by_a_sweep(context, "openllmetry", "too_many")
    (run,) = traces.reconcile(context, "a", Window())
    assert causes(run)["openllmetry file"] == [("too_many", "f1"), ("unmetered", None)]
