import csv
from decimal import Decimal

import openpyxl
import pytest

from business.buyers import headcount
from flows import buyers
from flows.loading import load_pending
from models.context import Endpoint, Endpoints
from models.route import Route, Source
from pipelines import evidence
from pipelines.buyers import treg as treg_client
from tests.fakes.exa import company, exa
from tests.fakes.treg import treg
from tests.loopback import Reply, late, serve
from tests.records import save_run
from warehouse.query import query

ACME = {"name": "Acme", "employees": "51-200", "founded": "2015", "description": "Run by The Founder."}


@pytest.fixture
def proven(context, no_pauses):
    save_run(context, "fix", "verified", target="https://docs.acme.com/start")
    return context


def test_a_size_is_the_low_end_of_its_range():
    sizes = ("51-200", "1,001-5,000", "10K+", "1.5k", "<10", "250 employees", "0", "n/a", None)
    assert list(map(headcount, sizes)) == [51, 1001, 10_000, 1500, 1, 250, None, None, None]


def test_with_no_key_the_list_comes_with_unknowns_and_without_what_was_mended(proven):
    save_run(proven, "old", "verified", target="https://mended.dev/start")
    save_run(proven, "new", day=1, target="https://mended.dev/start")
    save_run(proven, "later", "stopped", day=1, target="https://docs.acme.com/start")
    save_run(proven, "local", "verified")
    listed = buyers.current(proven)
    assert [(each.key, each.company, each.fit, each.proofs[0].id) for each in listed.proven] == [
        ("acme.com", None, "unknown", "fix")
    ]
    assert len(listed.buyers) == 2


def test_a_shared_host_is_traced_to_its_company_only_on_evidence(proven):
    for name, text in (("acme-ai", "https://example.org https://www.acme.com/x"), ("other", "https://acme.com")):
        folder = save_run(proven, name, "failed", target=f"https://github.com/{name}/cli").parent
        evidence.save(folder / "route.json", Route(pages=(), sources=(Source(path="a.md", text=text),)))
    save_run(proven, "org", "failed", target="https://github.com/initech/cli")
    save_run(proven, "package", "failed", target="pypi:wid")
    pages = {
        "/orgs/initech": Reply({"blog": "initech.io"}),
        "/simple/wid/": Reply(
            '<a href="/w" data-core-metadata="true">wid-1.tar.gz</a>', 200, {"Content-Type": "text/html"}
        ),
        "/w.metadata": Reply(
            "Project-URL: Chat, https://chat.net\nProject-URL: Source, https://github.com/initech/wid\n"
        ),
    }
    with serve(lambda request: pages.get(request.path, Reply(status=404))) as server:
        github, index = Endpoints(github=Endpoint(key="k", url=server.url)), {"PIP_INDEX_URL": f"{server.url}/simple"}
        listed = buyers.current(proven.model_copy(update={"endpoints": github, "environ": index}))
    assert {each.key: each.sites for each in listed.buyers} == {
        "acme.com": ("acme.com", "github.com/acme-ai"),
        "initech.io": ("github.com/initech", "pypi:wid"),
        "github.com/other": ("github.com/other",),
    }


def test_the_export_links_each_run_keeps_text_as_text_and_holds_no_person(proven, cli, tmp_path):
    with treg(ACME | {"name": "=1+1", "industry": "Tools sales@acme.com"}) as service:
        answer = cli("buyers", "--out", "out", "--call-cap", "0.004", env=service.env)
    assert service.requests[0].headers["X-Treg-Route-Max-Cost"] == "0.004" and "Spent $0.0019" in answer.out
    (row,) = csv.DictReader((tmp_path / "out/buyers.csv").read_text("utf-8-sig").splitlines())
    assert [row[name] for name in ("Company", "Fit", "Plan", "Industry")] == ["'=1+1", "strong", "team", "Tools"]
    sheet = openpyxl.load_workbook(tmp_path / "out/buyers.xlsx").active
    assert (sheet["A2"].value, sheet["A2"].data_type) == ("=1+1", "s")
    assert sheet["G2"].hyperlink.target == f"FILE://{proven.home}/runs/fix/report.md"
    assert f"[fix](file://{proven.home}/runs/fix/report.md)" in (tmp_path / "out/buyers.md").read_text()
    stored = "".join(path.read_text() for path in proven.home.glob("[bl]*/*/*.json"))
    assert "Tools" in stored and "Founder" not in stored and "@" not in stored


def test_a_miss_goes_on_to_exa_and_nothing_is_paid_twice(proven):
    hits = [company("https://acme.org", "Another Acme", 5), company("https://www.acme.com/", "Acme", 900)]
    with treg({"name": None}) as first, exa(hits) as second:
        keyed = first.into(second.into(proven))
        lists = [buyers.current(each) for each in (keyed, keyed, proven)]
    assert [each.spent_usd for each in lists] == [Decimal("0.0089"), 0, 0]
    assert {(each.proven[0].company.name, each.proven[0].plan) for each in lists} == {("Acme", "scale")}
    assert (len(first.requests), len(second.requests)) == (1, 1)
    load_pending(proven)
    assert query(proven.lake, "SELECT paid_calls_usd AS usd FROM account_usage WHERE kind = 'buyers'") == [
        {"usd": Decimal("0.0089")}
    ]


@pytest.mark.parametrize(
    ("reply", "says", "usd", "asked_again"),
    [
        (Reply({"error": "insufficient_balance"}, 402), "insufficient_balance", "0", True),
        (Reply({"error": "share_busy"}, 429), "share_busy", "0", True),
        (Reply(""), "cannot be read", "0.01", True),
        (late, "in time", "0.01", True),
        (Reply({"error": "route_failed"}, 502, {"X-Treg-Cost-Micro": 500}), "route_failed", "0.0005", False),
    ],
)
def test_a_failed_lookup_leaves_the_company_unknown(proven, monkeypatch, reply, says, usd, asked_again):
    monkeypatch.setattr(treg_client, "TIMEOUT", 0.2 if reply is late else 30)
    with treg(reply) as service:
        listed = buyers.current(service.into(proven))
    assert (listed.proven[0].company, listed.spent_usd) == (None, Decimal(usd)) and says in listed.notes[0]
    monkeypatch.setattr(treg_client, "TIMEOUT", 30)
    with treg(ACME) as mended:
        assert bool(buyers.current(mended.into(proven)).proven[0].company) == asked_again
    assert len({request.headers["Idempotency-Key"] for request in service.requests + mended.requests}) == 1


def test_the_budget_goes_to_companies_with_proof_and_a_dead_service_is_left_alone(proven):
    for name in "abcd":
        save_run(proven, name, target=f"https://{name}aa.dev/start")
    with treg(ACME) as service:
        buyers.current(service.into(proven), budget_usd=Decimal("0.011"))
    with treg(Reply(status=402)) as dead:
        buyers.current(dead.into(proven))
    assert ([request.json["domain"] for request in service.requests], len(dead.requests)) == (["acme.com"], 3)


def test_with_only_local_pages_no_key_is_asked_for(context):
    save_run(context, "local", "verified")
    assert buyers.current(context).notes == ("Local pages and repositories are on no site, and are left out (1).",)
