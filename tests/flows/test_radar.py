import gzip
from datetime import UTC, datetime
from decimal import Decimal

import pytest

from business.facts import ask
from flows import radar
from flows.jobs import radar as job
from flows.loading import load_pending
from models.errors import BudgetSpent, NoVerdict, ServiceFailed
from models.job import Skip
from models.lookup import Lookup
from pipelines import evidence, targets
from pipelines import exa as exa_client
from pipelines.judges import jev as jev_client
from pipelines.pages.load import load_route
from pipelines.quickstart.planning.plan import plan
from tests.fakes.exa import exa, page
from tests.fakes.jev import jev, noul
from tests.loopback import Reply, late, serve
from tests.records import rows, save_run
from warehouse.query import query

PLAIN = "# Start\n\n```sh\npip install acme\nacme go\n```\n"
KEYED = PLAIN + "\n```sh\nexport ACME_API_KEY=your-key-here\nacme push\n```\n"
FOUR = {"unattended": noul(0.9), "breaks": noul(0.5), "read_widely": noul(0.4), "official": noul(1.0)}


@pytest.fixture
def site(environment, no_pauses):
    """A docs site and a package index."""
    pages = {"/quickstart": Reply(PLAIN), "/keyed/quickstart": Reply(KEYED), "/install": Reply("Ask sales.")}
    with serve(lambda request: pages.get(request.path, Reply(status=404))) as server:
        for name, releases in (("acme", 40), ("tiny", 1)):
            wheels = [f"{name}-1.{n}-py3-none-any.whl" for n in range(releases)]
            links = "".join(f'<a href="/{name}.whl" data-core-metadata="true">{wheel}</a>' for wheel in wheels)
            pages[f"/simple/{name}/"] = Reply(links, headers={"Content-Type": "text/html"})
            pages[f"/{name}.whl.metadata"] = Reply(f"Name: {name}\n\n{PLAIN}")
        server.pages = pages
        environment["PIP_INDEX_URL"] = f"{server.url}/simple"
        yield server


@pytest.fixture
def context(context, site, environment):
    return context.model_copy(update={"environ": environment})


def scan(context, *asked, **more):
    return radar.scan(context, radar.Wanted(asked, context.home.parent, **more))


def test_with_no_key_the_plan_and_the_registry_rank_a_requirements_file(site, cli, context, tmp_path):
    (tmp_path / "requirements.txt").write_text("tiny==1.0\nAcme>=1,<2\nacme\nabsent\n")
    found = cli("radar", "requirements.txt", "--top", "1", "--json").json
    assert [page["canonical"] for page in found["pages"]] == ["pypi:acme", "pypi:tiny"]
    assert (found["duplicates"], list(found["left_out"]), found["spent_usd"]) == (1, ["pypi:absent"], "0")
    (entry,) = targets.read(tmp_path / found["targets_file"])
    assert (entry.target, entry.labels.origin) == ("pypi:Acme", "radar")
    assert query(context.lake, "SELECT rank, chosen FROM radar_pages ORDER BY 1")[1] == {"rank": 2, "chosen": False}


def test_a_sitemap_gives_its_quickstarts_once_each(site, context):
    site.pages["/old/quickstart"] = Reply(status=301, headers={"Location": "/quickstart"})
    paths = ("keyed/quickstart", "quickstart", "quickstart/?utm_source=x", "old/quickstart", "install", "pricing")
    listed = "".join(f"<url><loc>{site.url}/{path}</loc></url>" for path in paths)
    site.pages["/a.xml.gz"] = Reply(gzip.compress(f"<urlset>{listed}</urlset>".encode()))
    site.pages["/sitemap.xml"] = Reply(
        f"<sitemapindex><sitemap><loc>{site.url}/a.xml.gz</loc></sitemap></sitemapindex>"
    )
    found = scan(context, f"{site.url}/sitemap.xml")
    assert found.top == (f"{site.url}/quickstart", f"{site.url}/keyed/quickstart")
    assert found.pages[0].unattended > 2 * found.pages[1].unattended
    assert (found.duplicates, list(found.left_out)) == (2, [f"{site.url}/install"])


def test_an_llms_txt_cannot_lead_to_another_private_server(site, context):
    with serve(lambda request: Reply(PLAIN)) as other:
        site.pages["/llms.txt"] = Reply(f"# Acme\n- [Quickstart](/quickstart): go\n- [Get started]({other.url}/a)\n")
        found = scan(context, f"{site.url}/llms.txt")
    assert (found.top, other.requests) == ((f"{site.url}/quickstart",), [])
    assert "private address" in found.left_out[f"{other.url}/a"]


def test_exa_finds_and_jev_ranks_in_one_call_a_page_and_neither_is_paid_twice(site, context, tmp_path):
    (tmp_path / "local.md").write_text(PLAIN)
    hits = [page(f"{site.url}/quickstart#top"), page(f"{site.url}/quickstart/"), page(str(tmp_path / "local.md"))]
    with exa(Reply(status=429), hits) as search, jev(FOUR) as judge:
        keyed = judge.into(search.into(context))
        first, second = (scan(keyed, topic, allow_hosts=[site.url]) for topic in ("vector stores", "Vector  Stores"))
    assert (len(search.requests), len(judge.requests), second.spent_usd) == (2, 1, 0)
    assert [(page.judged_by, page.priority) for page in second.pages] == [("jev", pytest.approx(0.18))]
    load_pending(context)
    assert rows(context, "SELECT service, usd, estimated FROM costs ORDER BY called") == [
        ("exa", 0, False),
        ("exa", Decimal("0.007"), False),
        ("typesafe", Decimal("0.000021"), False),
    ]
    assert first.spent_usd == Decimal("0.007021")


@pytest.mark.parametrize(
    ("reply", "says", "usd"),
    [
        (Reply({"error": "No credits"}, 402), "HTTP 402", 0),
        (Reply(status=429), "HTTP 429", 0),
        (Reply(""), "cannot be read", Decimal("0.017")),
        (late, "in time", Decimal("0.017")),
    ],
)
def test_a_failed_search_says_why_and_is_metered(context, monkeypatch, reply, says, usd):
    monkeypatch.setattr(exa_client, "TIMEOUT", 0.2 if reply is late else 30)
    with exa(reply) as search, pytest.raises(ServiceFailed, match=says):
        scan(search.into(context), "queues")
    (file,) = context.home.glob("lookups/exa-*/lookup.json")
    assert sum(cost.usd for cost in evidence.load(file, Lookup).costs) == usd


def test_a_search_with_no_results_ranks_nothing_and_one_over_the_budget_is_not_sent(context):
    with exa([]) as search:
        assert scan(search.into(context), "queues").pages == ()
        with pytest.raises(BudgetSpent):
            scan(search.into(context), "caches", budget_usd=Decimal("0.001"))
    assert len(search.requests) == 1


@pytest.mark.parametrize("reply", [Reply(status=402), Reply(status=429), {}, late, FOUR | {"breaks": noul(7)}])
def test_the_rules_answer_when_jev_does_not(context, monkeypatch, reply):
    monkeypatch.setattr(jev_client, "TIMEOUT", 0.2 if reply is late else 30)
    with jev(reply) as judge:
        found = scan(judge.into(context), "pypi:acme")
    assert (found.pages[0].judged_by, "Jev" in found.notes[0]) == ("rules", True)


def test_exas_copy_is_ranked_where_the_page_is_down(site, context):
    site.pages["/down"] = Reply(status=503)
    with exa([page(f"{site.url}/down", PLAIN)], [page(f"{site.url}/down")]) as search:
        found = scan(search.into(context), "queues", allow_hosts=[site.url])
        with pytest.raises(NoVerdict, match="No candidate could be read"):
            scan(search.into(context), "caches", allow_hosts=[site.url])
    assert (found.pages[0].steps, "Exa's copy" in found.notes[0]) == (2, True)


def test_a_page_that_was_run_lately_is_not_chosen_and_todays_keeps_its_place(context):
    now = datetime.now(UTC)
    save_run(context, "a", target="pypi:Acme", started=now)
    assert scan(context, "pypi:acme, pypi:tiny", top=1).top == ("pypi:tiny",)
    save_run(context, "a", target="pypi:Acme", started=now, labels={"origin": "radar"})
    assert scan(context, "pypi:acme, pypi:tiny", top=1).top == ("pypi:acme",)


def test_a_runs_plan_and_first_verdict_reach_the_model(context):
    for name, status, day in (("a", "failed", 0), ("b", "passed", 1)):
        folder = save_run(context, name, status, day=day, target="pypi:acme").parent
        evidence.save(folder / "runbook.json", plan(load_route(context, ["pypi:acme"])))
    assert scan(context, "pypi:tiny").trial.pages == 1
    (example,) = ask(context.lake, "page_examples")
    assert (example["broken"], example["steps"], example["unpinned_installs"]) == (True, 2, 1)


def test_the_flow_is_skipped_with_no_list_or_no_key(context):
    with pytest.raises(Skip, match=r"radar\.txt"):
        job.run(context)
    context.home.mkdir(exist_ok=True)
    (context.home / "radar.txt").write_text("# topics\r\n- queues, in Python\r\n", "utf-16")
    with pytest.raises(Skip, match="EXA_API_KEY"):
        job.run(context)
