from decimal import Decimal

import pytest

from pipelines.judges.meter import Meter
from pipelines.traces import formats, span_log
from pipelines.traces.recorder import recording
from tests.fakes import neatlogs


def work(trace):
    with trace.span("step", "TOOL", text="curl -H hunter2-secret https://me:pass@example.test"):
        pass
    with Meter(Decimal(1), on_cost=trace.cost).call("anthropic", "repair", Decimal("0.5"), "claude") as call:
        call.charge(Decimal("0.01"), input_tokens=131, output_tokens=7)


def test_neatlogs_gets_the_same_masked_spans_under_the_same_ids(context, tmp_path):
    with neatlogs.receiver() as service:
        with recording(
            service.into(context), tmp_path, "firstrun.run", secrets=["hunter2-secret"], session="s"
        ) as trace:
            work(trace)
        sent = {span.span_id: span for span in formats.spans(neatlogs.exports(service))}
    kept = span_log.read(tmp_path)
    assert [span.kind for span in kept] == ["WORKFLOW", "TOOL", "LLM"]
    for span in kept:
        copy = sent[span.span_id]
        assert (copy.trace_id, copy.parent_id, copy.kind) == (span.trace_id, span.parent_id, span.kind)
    arrived = {span["name"]: span["attributes"] for span in neatlogs.received(service)}
    assert arrived["step"]["firstrun.text"] == "curl -H *** https://me:***@example.test"
    assert arrived["firstrun.run"]["neatlogs.session.id"] == "s"
    assert "neatlogs.trace.complete" in arrived and not trace.problems


def test_a_crash_is_flushed_as_a_failed_trace(context, tmp_path):
    with (
        neatlogs.receiver() as service,
        pytest.raises(KeyboardInterrupt),
        recording(service.into(context), tmp_path, "firstrun.run") as trace,
        trace.span("step", "TOOL"),
    ):
        raise KeyboardInterrupt
    sent = {span.name: span.status for span in formats.spans(neatlogs.exports(service))}
    assert (sent["firstrun.run"], sent["step"]) == ("error", "error")


def test_a_refused_export_is_reported_even_after_a_crash(context, tmp_path, caplog):
    with neatlogs.receiver(401) as service:
        with recording(service.into(context), tmp_path / "a", "firstrun.run") as trace:
            work(trace)
        with pytest.raises(ZeroDivisionError), recording(service.into(context), tmp_path / "b", "firstrun.run"):
            raise ZeroDivisionError
    assert "did not accept" in trace.problems[0] and "did not accept" in caplog.text
    assert len(span_log.read(tmp_path / "a")) == 3


def test_a_killed_trace_goes_on_past_its_half_line(context, tmp_path):
    with recording(context, tmp_path, "firstrun.run"):
        left = (tmp_path / span_log.NAME).read_bytes()
    (tmp_path / span_log.NAME).write_bytes(left + b'{"trace_id": "a')
    assert [span.status for span in span_log.read(tmp_path)] == ["open"]
    with recording(context, tmp_path, "firstrun.run") as trace:
        work(trace)
    spans = span_log.read(tmp_path)
    assert [span.status for span in spans] == ["ok"] * 3 and len({span.trace_id for span in spans}) == 1
