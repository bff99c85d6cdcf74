import json
import shlex
from datetime import UTC, datetime
from decimal import Decimal

from flows import traces, work
from models.config import RunOptions
from models.runbook import Runbook, Step
from pipelines import evidence
from pipelines.traces.ingest import Window
from pipelines.traces.recorder import recording
from tests.fakes import neatlogs
from tests.records import NOON, STEP, save_run
from tests.spans import otlp, span

TODAY = (datetime.now(UTC) - NOON).days


def traced_run(context, name, status, *walks, text=STEP["text"], **fields):
    """Each walk is `attempt` or `proof`, and the fault of its one step."""
    folder = save_run(context, name, status, **{"target": f"/{name}.md"} | fields).parent
    evidence.save(folder / "runbook.json", Runbook(steps=(Step(**STEP, kind="shell", end_line=3),)))
    with recording(context, folder, "firstrun.run", status=status, secrets=["years"] * (name == "masked")) as trace:
        for walk, fault in walks:
            purpose = "first" if walk == "attempt" else "proof"
            said = {"n": 1, "text": text, "purpose": purpose, "fault": fault}
            with trace.span(walk, "AGENT", passed=not fault), trace.span("step", "TOOL", **said) as step:
                step.failure = fault


def detected(context):
    return sorted((draft.detection.kind, draft.detection.project) for draft in traces.detect(context))


def test_each_detection_of_a_run_fires_only_where_it_should(context):
    capped = {"day": TODAY, "options": RunOptions(cap_usd=Decimal("0.10"))}
    traced_run(context, "good", "passed", ("attempt", None), usd="0.10", **capped)
    traced_run(context, "masked", "passed", ("attempt", None))
    traced_run(context, "varies", "passed", ("attempt", "output"))
    traced_run(context, "mended", "verified", ("attempt", "exit"), ("proof", None))
    traced_run(context, "dear", "passed", ("attempt", None), usd="0.11", **capped)
    traced_run(context, "invented", "passed", ("attempt", None), text="acme --years 6 || true")
    traced_run(context, "false-pass", "passed", ("attempt", "exit"))
    traced_run(context, "unproven", "verified", ("attempt", "exit"), ("proof", "exit"))
    assert detected(context) == [
        ("cap_passed", "/dear.md"),
        ("step_broke", "/mended.md"),
        ("step_broke", "/unproven.md"),
        ("step_not_on_page", "/invented.md"),
        ("verdict_disagrees", "/false-pass.md"),
        ("verdict_disagrees", "/unproven.md"),
    ]
    assert [item.kind for item in work.current(context).open].count("detection") == 4


def test_one_problem_is_one_draft_until_it_clears(context):
    save_run(context, "a", "failed")
    (first,) = traces.detect(context)
    save_run(context, "b", "failed", day=1)
    (second,) = traces.detect(context)
    assert (first.new, second.new, second.file, second.detection.occurrences) == (True, False, first.file, 2)
    assert shlex.split(second.command("acme/docs"))[-1] == str(first.file)
    assert "No such option: --years" in first.file.read_text()
    save_run(context, "c", "passed", day=2)
    assert traces.detect(context) == []
    save_run(context, "d", "failed", day=3)
    assert traces.detect(context)[0].new


def test_failures_spike_against_their_own_baseline(context, tmp_path):
    def calls(first, hours_ago, failures):
        when = {"at": datetime.now(UTC), "start": -3600 * hours_ago, "parent": 999}
        (tmp_path / "a.json").write_text(
            json.dumps(otlp(*(span(first + n, **when, code=2 * (n < failures)) for n in range(40))))
        )
        traces.take_in(context, [tmp_path / "a.json"], Window(), api=False)

    calls(100, 72, failures=6)
    calls(200, 2, failures=8)
    assert detected(context) == []
    calls(300, 1, failures=30)
    assert detected(context) == [("failure_spike", "shop")]


def test_the_firings_of_one_neatlogs_rule_are_one_draft(context):
    fired = {"ruleId": "r", "ruleName": "Errors", "firedAt": datetime.now(UTC).isoformat(), "count": 9, "threshold": 5}
    alerts = [fired | {"id": n} for n in range(3)] + [{"id": 9, "ruleId": "old", "firedAt": "2020-01-01T00:00:00Z"}]
    with neatlogs.api([], alerts) as service:
        traces.take_in(neatlogs.reading(service, context), [], Window(), api=True)
    (draft,) = traces.detect(context)
    assert (draft.detection.title, draft.detection.occurrences) == ("Alert: Errors", 3)
    assert "count of 9 against a threshold of 5" in draft.detection.evidence
