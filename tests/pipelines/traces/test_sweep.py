"""Real sweeps of the real neatlogs, and of small tracers that are wrong on purpose."""

import json
import subprocess
from pathlib import Path

import pytest

from firstrun.settings import ENDPOINTS
from flows import loading, sweeps, work
from flows.jobs import sweep as weekly
from models.context import Endpoint
from models.errors import BadInput, ServiceFailed
from models.job import Skip
from models.sweep import Lead, Result, Sweep
from pipelines import evidence
from pipelines.traces.sweep import catalog, checker, deduper, environment
from tests.fakes import neatlogs
from tests.loopback import Reply, serve
from tests.records import rows

NEATLOGS = "neatlogs==1.4.27"
PLAIN, BROKEN = "anthropic.plain.sync/success", "anthropic.helper.sync/error_event"
SPAN = """
def traced(self, **ask):
    reply = create(self, **ask | CHANGED)
    counts = {"gen_ai.usage.input_tokens": reply.usage.input_tokens, "gen_ai.usage.output_tokens": OUTPUT}
    provider.get_tracer("toy").start_span("chat", attributes=counts | {"gen_ai.request.model": reply.model}).end()
    return reply
create, anthropic.resources.Messages.create = anthropic.resources.Messages.create, traced
"""


def toy(code):
    """A library that is only data, in the environment that the real one has made."""
    real = catalog.library(NEATLOGS)
    return real.model_copy(update={"setup": real.setup | {"anthropic": code + SPAN}})


def test_a_sweep_finds_what_neatlogs_gets_wrong_and_its_spans_stay_on_the_machine(cli, context):
    issue = {"title": "Anthropic stream: span status is OK after an error", "html_url": "https://example.test/7"}
    only = [word for name in (PLAIN, BROKEN, "openai.stream_no_usage") for word in ("--only", name)]
    with neatlogs.receiver() as service, serve(lambda _: Reply({"items": [issue]})) as github:
        keys = service.env | dict(zip(ENDPOINTS["github"], ("token", github.url), strict=True))
        keys["OTEL_EXPORTER_OTLP_ENDPOINT"] = service.endpoint.url
        answer = cli("traces", "sweep", NEATLOGS, *only, "--json", env=keys)
    assert answer.exit == 1, answer
    found = {finding["field"]: finding for finding in answer.json["findings"]}
    assert {field: (each["expected"], each["recorded"]) for field, each in found.items()} == {
        "status": ("error", "ok"),
        "input_tokens": (131, 11),
        "request": ({"body": {"stream_options": None}}, {"body": {"stream_options": {"include_usage": True}}}),
    }
    assert (found["status"]["issue_url"], found["status"]["command"]) == (issue["html_url"], None)
    assert found["request"]["command"].startswith("gh issue create --repo neatlogs/neatlogs")
    assert {request.method for request in github.requests} == {"GET"}

    sent = neatlogs.received(service)
    roots = {span["name"]: span["attributes"] for span in sent if "firstrun.verdict" in span["attributes"]}
    assert set(roots) == {f"firstrun.{role}" for role in ("planner", "runner", "comparer", "checker", "deduper")}
    assert {(root["neatlogs.session.id"], root["firstrun.library"]) for root in roots.values()} == {
        (answer.json["id"], "neatlogs")
    }
    assert len({span["traceId"] for span in sent}) == 5 and "claude-sonnet" not in json.dumps(sent)

    matrix = rows(context, "SELECT scenario, verdict, recorded FROM tracer_matrix WHERE api = 'anthropic'")
    assert sorted(matrix) == [(BROKEN, "wrong", "OK 11/-"), (PLAIN, "right", "OK 11/7")]
    assert [item.kind for item in work.current(context).open] == ["tracer_finding"] * 2
    repro = Path(found["status"]["repro"])
    assert repro.read_text() in Path(found["status"]["draft"]).read_text()
    with environment.opened(context, catalog.library(NEATLOGS), print) as built:
        alone = subprocess.run([built.python, repro], env=context.environ, capture_output=True, text=True)
    assert "The app raised: APIStatusError" in alone.stdout and "anthropic.messages.create OK" in alone.stdout


def test_a_finding_keeps_its_id_until_a_sweep_shows_it_gone_and_a_scenario_reaches_no_other_server(context):
    wrong = toy("CHANGED, OUTPUT = {'max_tokens': 9}, 8")
    first, _ = sweeps.sweep(context, wrong, only=[PLAIN])
    assert [(each.symptom, each.recorded) for each in first.findings] == [
        ("changed_request", {"body": {"max_tokens": 9}}),
        ("too_many", 8),
    ]
    with serve(lambda _: Reply()) as collector:
        export = f"import urllib.request\ntry: urllib.request.urlopen({collector.url!r})\nexcept OSError: pass\n"
        second, _ = sweeps.sweep(context, toy(f"{export}CHANGED, OUTPUT = {{}}, 8"), only=[PLAIN])
    assert not collector.requests and "kept from reaching" in second.results[0].notes[0]
    assert [(each.id, each.first_sweep) for each in second.findings] == [(first.findings[1].id, first.id)]
    assert second.fixed == (first.findings[0].title,)
    loading.load_pending(context)
    assert rows(context, "SELECT symptom FROM tracer_findings") == [("too_many",)]

    path = context.home / "sweeps" / second.id / "sweep.json"
    evidence.save(path, evidence.load(path, Sweep).model_copy(update={"whole": True}))
    with pytest.raises(Skip):
        weekly.run(context, libraries=NEATLOGS)


def test_a_truth_that_the_untraced_run_denies_gives_no_finding_and_no_pass(context, monkeypatch):
    true = catalog.scenarios()[0]
    false = true.model_copy(update={"behaviour": "cache_tokens"})
    monkeypatch.setattr(catalog, "scenarios", lambda: [true, false])
    done, _ = sweeps.sweep(context, toy("CHANGED, OUTPUT = {}, 7"))
    assert ([result.verdict for result in done.results], done.exit_code) == (["right", "unsettled"], 3)
    assert "input_tokens is 131, not 11" in done.results[1].notes[0]


def test_a_lead_that_does_not_repeat_or_is_documented_is_no_finding():
    whole, raised = (next(each for each in catalog.scenarios() if each.name == name) for name in (PLAIN, BROKEN))
    lead = (Lead(field="output_tokens", expected=7, recorded=None, symptom="no_tokens"),)

    def verdicts(repeated):
        results = [Result(scenario=scenario, leads=lead) for scenario in (whole, raised)]
        checked = checker.check("builtin", results, lambda some: [Result(scenario=s, leads=repeated) for s in some])
        return [result.verdict for result in checked]

    assert (verdicts(lead), verdicts(())) == (["wrong", "right"], ["unsettled", "right"])


def test_every_bundled_scenario_is_a_pair_that_the_fake_supports_and_stands_once():
    names = [scenario.name for scenario in catalog.scenarios()]
    assert len(set(names)) == len(names) and set(names) <= set(catalog.pairs(catalog.library("neatlogs")))


@pytest.mark.parametrize("typed", ["langfuse", "neatlogs>=1", "neatlogs==", "neatlogs==../1", "neatlogs==1 --pre"])
def test_only_a_known_library_and_a_plain_version_are_taken(typed):
    with pytest.raises(BadInput):
        catalog.library(typed)


def test_a_search_that_github_refuses_is_said_to_have_failed():
    with serve(lambda _: Reply(status=403)) as github, pytest.raises(ServiceFailed, match=r"not searched \(HTTP 403\)"):
        deduper.github_issues(Endpoint(key="token", url=github.url), "acme/tracer", ["anthropic"])
