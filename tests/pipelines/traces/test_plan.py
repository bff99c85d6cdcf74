from contextlib import contextmanager
from decimal import Decimal

import pytest

from flows import loading, sweeps
from models.context import Endpoint
from models.errors import BudgetSpent, ServiceFailed
from pipelines.traces.sweep import catalog
from tests.fakes import anthropic
from tests.loopback import Reply, serve
from tests.records import rows

LIBRARY = catalog.library("neatlogs==1.4.27")
REFUSED = {"status": "error", "exception": "BadRequestError", "model": "claude-sonnet-5-6"}
GOOD = {"app": "anthropic.plain.sync", "behaviour": "refused", "truth": REFUSED}
NOTHING = anthropic.message({"scenarios": []})


@contextmanager
def proxy(context, spend, reply=NOTHING):
    """A LiteLLM proxy whose figure never moves. With no `spend`, it does not know the key."""

    def answer(request):
        if request.path == "/key/info":
            return Reply({"key": anthropic.KEY, "info": {"spend": spend}}) if spend else Reply(status=404)
        return Reply('"I\'m alive!"') if request.path == "/health/liveliness" else reply

    with serve(answer) as server:
        endpoints = context.endpoints.model_copy(update={"anthropic": Endpoint(key=anthropic.KEY, url=server.url)})
        yield context.model_copy(update={"endpoints": endpoints}), server


def calls(service):
    return [request for request in service.requests if request.method == "POST"]


def test_each_fault_of_a_proposal_goes_back_at_most_twice_and_the_accepted_ones_run(context):
    faults = {
        "schema": GOOD | {"code": "import os"},
        "no such app": GOOD | {"app": "anthropic.batch.sync"},
        "does not have that behaviour": GOOD | {"behaviour": "early_end"},
        "a scenario already": GOOD | {"behaviour": "success"},
        "can be compared": GOOD | {"fields": ["input_tokens"]},
        "exception is BadRequestError, not None": GOOD | {"truth": REFUSED | {"exception": None}},
    }
    replies = {"scenarios": list(faults.values())}, {"scenarios": [GOOD, GOOD]}, {"scenarios": [7]}
    with anthropic.claude(*replies) as claude:
        keyed = claude.into(context).model_copy(update={"model": "claude-opus-5-6"})
        plan = sweeps.plan(keyed, LIBRARY, 6)
    first, second, _ = map(anthropic.data, calls(claude))
    assert "neatlogs.llm.token_count" in first["source"]["neatlogs/anthropic.py"]
    assert all(why in sent["reason"] for why, sent in zip(faults, second["rejected"], strict=True))
    assert {request.json["model"] for request in calls(claude)} == {"claude-sonnet-5-6"}
    assert [scenario.name for scenario in plan.accepted] == ["anthropic.plain.sync/refused"]
    loading.load_pending(context)
    counted = "SELECT count(rejected), (SELECT count(*) FROM costs) FROM scenario_proposals"
    assert rows(context, counted) == [(8, 3)]
    done, _ = sweeps.sweep(context, LIBRARY, proposed="neatlogs")
    assert [(result.recorded, result.verdict) for result in done.results] == [("ERROR -/-", "right")]


def test_with_no_key_the_truth_comes_from_an_untraced_run(cli):
    plan = cli("traces", "plan", "neatlogs==1.4.27", "--max", 1, "--json").json
    (scenario,) = plan["accepted"]
    assert "{app}/{behaviour}".format(**scenario) in plan["uncovered"] and plan["model_cost_usd"] == "0"
    assert (scenario["behaviour"], scenario["truth"]["input_tokens"]) == ("max_tokens", 131)


def test_invalid_json_is_asked_for_three_times_and_paid_for(context):
    with anthropic.claude(anthropic.message("def scenario(): ...")) as claude:
        with pytest.raises(ServiceFailed, match="no valid JSON in 3 tries"):
            sweeps.plan(claude.into(context), LIBRARY, 5)
        assert len(calls(claude)) == 3
    loading.load_pending(context)
    assert rows(context, "SELECT sum(usd) FROM costs") == [(Decimal("0.009"),)]


def test_a_proxys_spend_is_recorded_before_and_after(context):
    with proxy(context, 3.5) as (keyed, _):
        plan = sweeps.plan(keyed, LIBRARY, 5)
    assert (plan.spend_before_usd, plan.spend_after_usd, len(plan.costs)) == (Decimal("3.5"), Decimal("3.5"), 1)


@pytest.mark.parametrize(
    ("spend", "reply", "error", "says", "made"),
    [
        (15, NOTHING, BudgetSpent, r"limit of \$15", 0),
        (None, NOTHING, ServiceFailed, "could not be read", 0),
        (14.5, anthropic.message("no", input_tokens=200_000), BudgetSpent, r"spent \$14.90", 1),
        (1, anthropic.message("no", model="claude-opus-5-6"), ServiceFailed, "answered by an Opus model", 1),
    ],
)
def test_behind_a_proxy_no_call_is_made_past_a_limit(context, spend, reply, error, says, made):
    with proxy(context, spend, reply) as (keyed, server), pytest.raises(error, match=says):
        sweeps.plan(keyed, LIBRARY, 5, cap_usd=Decimal(5))
    assert len(calls(server)) == made
