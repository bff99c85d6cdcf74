from decimal import Decimal

import pytest
from pydantic import SecretStr

from flows import changes
from models.batch import Batch
from models.errors import NotFound
from tests.conftest import bare_context
from tests.loopback import Reply, serve
from tests.records import NOON, save_run

STATUSES = {"P": "passed", "F": "failed", "V": "verified", "S": "stopped"}
HISTORIES = {"sound": "PPP", "breaks": "PSF", "<!here>": "  F", "fixed": "FFP", "still": "FFV", "flaky": "PFP"}
HISTORIES |= {"edited": "PFP", "unknown": "FFS"}
LAST = Batch(id="b2", tag="night-2", budget_usd=1, started=NOON, pages=())


@pytest.fixture(scope="module")
def nights(tmp_path_factory):
    context = bare_context(tmp_path_factory.mktemp("nights"))
    for page, history in HISTORIES.items():
        for day, letter in enumerate(history):
            fields = {"day": day, "target": page, "fingerprint": str(day if page == "edited" else 0)}
            fields |= {"labels": {"batch": f"b{day}", "tag": f"night-{day}"}, "usd": letter == "V" and "0.03"}
            if letter != " ":
                save_run(context, f"{page}-{day}", STATUSES[letter], **fields)
    save_run(context, "by-hand", "failed", day=1.5, target="sound")
    return context


def test_each_page_is_set_against_its_last_verdict_in_a_batch_and_posted(nights):
    with serve(lambda _: Reply()) as hook:
        told = changes.tell(nights.model_copy(update={"webhook_url": SecretStr(hook.url)}), LAST, resumed=False)
    assert {kind: [page.target for page in pages] for kind, pages in told.changes} == {
        "newly_broken": ["<!here>", "breaks"],
        "newly_fixed": ["edited", "fixed", "flaky"],
        "still_broken": ["still"],
        "flaky": ["flaky"],
    }
    (request,) = hook.requests
    assert "Newly broken: &lt;!here&gt;, breaks" in request.json["text"]
    assert request.json["flaky"] == [{"target": "flaky", "account": None, "run_id": "flaky-2"}]


def test_a_refused_webhook_is_a_note_without_its_address(nights):
    with serve(lambda _: Reply(status=403)) as hook:
        hooked = nights.model_copy(update={"webhook_url": SecretStr(f"{hook.url}/token")})
        (note,) = changes.tell(hooked, LAST, resumed=False).notes
    assert "HTTP 403" in note and "token" not in note


def test_two_tags_are_set_side_by_side(nights, cli):
    after = changes.compare(nights, "night-0", "b2").after
    assert (after.pages, after.pages_finished, after.steps_recovered, after.fixes_proven) == (8, 5, 1, 1)
    assert (after.cost_usd, after.seconds) == (Decimal("0.03"), 80)
    printed = cli("compare", "night-0", "night-2", env={"FIRSTRUN_HOME": str(nights.home)}).out
    lines = [line.split() for line in printed.splitlines()]
    assert ["Cost", "$0.0000", "$0.0300", "+$0.0300"] in lines and ["breaks", "passes", "docs_bug"] in lines
    with pytest.raises(NotFound, match="the latest tags are night-2, night-1"):
        changes.compare(nights, "night-0", "nihgt")
