import json
import os
import threading
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from flows import traces
from flows.jobs import traces as stage
from models.errors import BadInput, OverLimit, ServiceFailed, Unreachable
from models.job import Skip
from pipelines.traces import formats, normalise
from pipelines.traces.ingest import Window
from tests.fakes import neatlogs
from tests.loopback import Reply
from tests.records import rows
from tests.spans import BUILTIN, MODEL, OPENINFERENCE, OPENLLMETRY, VOCABULARIES, otlp, span

TOKENS = "model, input_tokens, output_tokens, cache_read_tokens, cache_write_tokens"


def ingest(context, text, window=None, encoding="utf-8"):
    path = context.home.parent / "spans.json"
    path.write_bytes((text if isinstance(text, str) else json.dumps(text)).encode(encoding))
    return traces.take_in(context, [path], window or Window(), api=False)


def test_four_vocabularies_give_one_count_and_a_second_ingest_adds_nothing(context):
    export = otlp(*(span(n, scope) for n, scope in enumerate(VOCABULARIES, 1)))
    assert ingest(context, export).new_spans == 4
    again = ingest(context, json.dumps(export, indent=2).replace("\n", "\r\n"), encoding="utf-16")
    assert (again.spans, again.new_spans, len(list(context.home.glob("traces/*")))) == (4, 0, 1)
    assert rows(context, f"SELECT {TOKENS} FROM spans") == [(MODEL, 131, 7, 100, 20)] * 4
    assert "private" not in next(context.home.glob("traces/*/spans.jsonl")).read_text()


def test_neatlogs_count_for_openai_already_holds_its_cached_tokens():
    said = {"neatlogs.llm.token_count.prompt": 500}
    counted = [
        normalise.usage(*formats.spans(otlp(span(1, "neatlogs", more=said | {"neatlogs.llm.provider": provider}))))
        for provider in ("openai", "anthropic")
    ]
    assert [usage.input_tokens for usage in counted] == [500, 620]


def test_a_neatlogs_line_is_read_though_python_wrote_nan_in_it(context):
    attributes = VOCABULARIES["neatlogs"] | {"score": float("nan")}
    line = {"trace_id": "ab", "span_id": "cd", "kind": "llm", "status": {"code": "ERROR"}, "attributes": attributes}
    ingest(context, line)
    assert rows(context, f"SELECT status, {TOKENS} FROM spans") == [("error", MODEL, 131, 7, 100, 20)]


def test_a_call_that_two_tracers_saw_counts_once(context):
    reply = {"gen_ai.response.id": "msg_1"}
    agent = {"gen_ai.operation.name": "invoke_agent", "gen_ai.usage.input_tokens": 262}
    nested = span(1, OPENLLMETRY, more={"gen_ai.usage.output_tokens": 8}), span(2, parent=1)
    same_reply = span(3, OPENLLMETRY, trace=2, start=10, more=reply), span(4, trace=3, start=10, more=reply)
    wrapped = span(5, "neatlogs", trace=4, start=20, end=21.01), span(6, trace=5, start=20.01, end=20.99)
    total = span(7, "app", start=30, more=agent), span(8, parent=7, start=30), span(9, parent=7, start=30.1)
    apart = span(10, OPENINFERENCE, start=40), span(11, start=41)
    ingest(context, otlp(*nested, *same_reply, *wrapped, *total))
    ingest(context, otlp(*apart, nested[0]))
    counted = rows(context, "SELECT span_id, output_tokens FROM spans WHERE input_tokens IS NOT NULL ORDER BY 1")
    assert counted == [(f"{n:016x}", 7) for n in (2, 4, 6, 8, 9, 10, 11)]
    assert rows(context, "SELECT count(*) FROM spans") == [(11,)]


def test_a_range_keeps_its_last_day_and_a_torn_last_line_is_only_noted(context):
    lines = [json.dumps(otlp(span(day, start=day * 86_400))) for day in range(1, 5)]
    done = ingest(context, "\n".join([*lines, '{"resourceSp']), traces.window("2026-03-03", "2026-03-04"))
    assert (done.spans, done.problems, len(done.notes)) == (2, [], 1)
    assert "from line 2" in ingest(context, "\n".join([lines[0], "[1]", lines[1]])).problems[0]


@pytest.mark.parametrize("text", ["", "name,tokens\na,1", '{"traces": []}', '{"resourceSpans": [{"scopeSpans": 3}]}'])
def test_a_file_of_something_else_is_refused(context, text):
    with pytest.raises(BadInput, match="not OTLP JSON"):
        ingest(context, text)


@pytest.mark.parametrize("ends", [("03/04/2026", None), (None, "soon"), ("2026-03-05", "2026-03-04")])
def test_an_unclear_range_is_refused(ends):
    with pytest.raises(BadInput):
        traces.window(*ends)


@given(st.sampled_from(sorted(VOCABULARIES[BUILTIN])), st.text() | st.integers() | st.floats().map(str))
def test_no_attribute_value_gives_a_count_that_cannot_be_stored(name, value):
    usage = normalise.usage(*formats.spans(otlp(span(1, more={name: value}))))
    assert all(0 <= (getattr(usage, count) or 0) < 2**63 for count in normalise.COUNTS)


def listed(n, hours_ago):
    call = {"spanType": "LLM", "model": MODEL, "promptTokens": 11, "completionTokens": 7, "costUsd": 0.25}
    spans = [{"spanId": f"{n}{k}", "spanName": "chat", "status": "SUCCESS", **call} for k in range(3)]
    created = f"{datetime.now(UTC) - timedelta(hours=hours_ago):%Y-%m-%dT%H:%M:%S}Z"
    return {"traceId": f"a{n}", "createdAt": created, "workflowName": "shop", "spans": spans}


def pull(service, context, window=None):
    return traces.take_in(neatlogs.reading(service, context), [], window or Window(), api=True)


def test_the_api_is_read_from_where_it_stopped(context):
    every, down = [listed(n, 50 - n) for n in range(5)], {"traces": "2", "traces/a1/spans": None}

    def trouble(path, query):
        if path in down and down[path] == query.get("cursor"):
            return Reply(status=503 if path == "traces" else 409, headers={"retry-after": 0})
        return None

    with neatlogs.api(every, trouble=trouble) as service:
        with pytest.raises(Unreachable):
            pull(service, context)
        assert rows(context, "SELECT DISTINCT trace_id FROM spans") == [("a0",)]
        down.clear()
        assert (pull(service, context).new_spans, pull(service, context).traces) == (12, 0)
        assert sum("a0/spans" in request.path for request in service.requests) == 2  # its two pages, once
        every += [listed(5, 0.5), listed(6, 24 * 30)]
        assert pull(service, context).new_spans == 3
        assert pull(service, context, Window(end=datetime.now(UTC) - timedelta(days=9))).new_spans == 3
    assert rows(context, "SELECT count(*), sum(input_tokens), sum(cost_usd) FROM spans") == [(21, 231, Decimal("5.25"))]


def test_a_refused_token_says_which_kind_is_needed(context):
    with neatlogs.api([]) as service, pytest.raises(ServiceFailed, match="observability:read"):
        traces.take_in(service.into(context).model_copy(update={"neatlogs_project": "other"}), [], Window(), api=True)


def test_the_nightly_stage_skips_until_the_inbox_has_a_file(context):
    with pytest.raises(Skip):
        stage.run(context)
    (context.home / stage.INBOX).mkdir(parents=True)
    (context.home / stage.INBOX / "a.json").write_text(json.dumps(otlp(span(1))))
    (context.home / stage.INBOX / "b.json").write_text("{}")
    done = stage.run(context)
    assert (done.exit_code, done.data["new_spans"]) == (1, 1) and "b.json" in done.summary


def test_a_span_file_or_a_pipe_past_the_limit_is_refused_by_name(context, tmp_path, monkeypatch):
    with (file := tmp_path / "big.json").open("wb") as big:
        big.truncate(500_000_001)
    with pytest.raises(OverLimit, match="500 MB for a span file"):
        traces.take_in(context, [file], Window(), api=False)
    monkeypatch.setattr("pipelines.traces.ingest.MAX_MEGABYTES", 1)
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_bytes, args=(b" " * 1_000_001,), daemon=True).start()
    with pytest.raises(OverLimit, match="1 MB for a span file"):
        traces.take_in(context, [pipe], Window(), api=False)
