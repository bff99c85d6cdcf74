"""The site and the HTML report, on disk and in Chromium."""

import re
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import unquote, urljoin, urlsplit
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect
from selectolax.lexbor import LexborHTMLParser

from flows import agents, buyers, decisions, report
from flows.jobs import site as job
from flows.site.build import build
from models.errors import BadInput
from models.rows.sweeps import SweepFindingRow, SweepResultRow, SweepRow
from tests.conftest import bare_context
from tests.histories import History
from tests.records import NOON, publish, save_run
from tests.reports.browser import tab
from tests.reports.mended import HOSTILE, add_bisect, mended_run
from tests.transcripts import Claude

PRIVATE = ("Globex", "wiki.corp", "unreleased", "Author A", "Paddle", "All tests pass", "Cash by")


def add_sweep(context):
    same = {"sweep_id": "s", "scenario": "a.plain/error", "recorded": HOSTILE}
    library = {"library": "tracer", "version": "1.0"}
    where = {"app": "a.plain", "behaviour": "error", "api": "a"}
    wrong = {"verdict": "wrong", "truth": "ERROR 1/1", "wrong_fields": ["status"], "finding_ids": ["f"], "note": ""}
    about = {"api": "a", "symptom": "ok", "title": "A failure reads OK", "field": "status", "expected": "ERROR"}
    known = {"scenarios": [same["scenario"]], "first_sweep": "s", "issue_url": "javascript:alert(1)"}
    sweep = SweepRow(id="s", packages=(), started=NOON, seconds=1, whole=True, scenarios=1, findings=1, **library)
    rows = [SweepResultRow(**same, **where, **wrong), SweepFindingRow(id="f", **same, **library, **about, **known)]
    publish(context, sweep, *rows)


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """One home with something of every kind, and its public and internal sites."""
    folder = tmp_path_factory.mktemp("site")
    context, history = bare_context(folder), History(folder / "acme")
    history.commit("Begin", {"acme/api.py": "def fetch_all(): ...\n", "README.md": "Call `fetch_all()`.\n"}, 40)
    history.commit(f"feat: {HOSTILE}", {"acme/api.py": "def other(): import paddle\n"}, 2)
    history.audit(context)
    run = mended_run(context, history.folder, labels={"account": "Globex", "tier": "team"})
    add_bisect(run)
    for n in range(120):
        target = f"https://example.com/{n % 3}/start"
        save_run(context, f"web{n}", "failed" if n == 7 else "passed", day=n // 3, target=target, usd="0.01")
    save_run(context, "local", "failed", target=f"{folder}/unreleased/plan.md")
    save_run(context, "intranet", "failed", target="https://wiki.corp/start")
    save_run(context, "customer", "failed", target="https://globex.com/Globex", labels={"account": "Globex"})
    decisions.record(context, history.folder, "Stripe, not Paddle", {})
    decisions.check(context, history.folder, False, print)
    agents.ingest(context, Claude().say("All tests pass.").save(folder / "session.jsonl"))
    add_sweep(context)
    buyers.current(context)
    built = build(context, folder / "public", publish=[str(history.folder), "acme"])
    build(context, folder / "internal", internal=True)
    sites = {"public": folder / "public", "internal": folder / "internal"}
    return SimpleNamespace(context=context, folder=folder, run=run, built=built, **sites)


def text_of(site):
    return "\n".join(f"{file.name}\n{file.read_text()}" for file in site.rglob("*") if file.is_file())


def test_a_public_site_holds_nothing_private_and_an_internal_one_holds_it_all(made):
    public, internal = text_of(made.public), text_of(made.internal)
    assert [word for word in (*PRIVATE, str(made.folder)) if word in public] == []
    assert [word for word in PRIVATE if word not in internal] == []
    assert (made.built.pages, made.built.runs, made.built.audits, len(made.built.private)) == (4, 121, 1, 3)
    work = (made.public / "work.html").read_text()
    assert "firstrun pr mended" in work and "fetch_all" in work
    assert "A failure reads OK" in public and 'href="javascript' not in public


def test_every_link_leads_to_a_file_of_the_site(made):
    for site in (made.public, made.internal):
        for file in site.rglob("*.html"):
            page = LexborHTMLParser(file.read_text().replace("<template>", "<table>"))
            for node in page.css("[href], [src]"):
                url = urlsplit(urljoin(file.as_uri(), node.attributes.get("href") or node.attributes["src"]))
                assert url.scheme == "data" or (site / unquote(url.path)).is_file(), (file, url)


def test_a_badge_says_how_its_page_last_ran(made):
    said = [ElementTree.parse(badge).getroot().get("aria-label") for badge in (made.public / "badges").iterdir()]
    assert sorted(said) == ["docs: 1 stale", "quickstart: broken", *["quickstart: works"] * 3]


def test_a_rebuild_draws_only_what_changed_and_leaves_nothing_private_behind(made, tmp_path):
    context = made.context.model_copy(update={"home": shutil.copytree(made.context.home, tmp_path / "home")})
    site = shutil.copytree(made.internal, tmp_path / "site")
    (site / "CNAME").write_text("docs.example.com")
    assert job.run(context, site=site).data["runs"] == 120
    assert [word for word in PRIVATE if word in text_of(site)] == []
    before = (site / "runs/web1.html").stat().st_mtime_ns
    (context.home / "runs/web2/state.json").write_text("{")
    save_run(context, "web3", "stopped", target="https://example.com/0/start")
    assert "web2/state.json is damaged" in build(context, site).summary
    assert (site / "runs/web1.html").stat().st_mtime_ns == before and (site / "CNAME").exists()
    assert "The network is down." in (site / "runs/web3.html").read_text() and not (site / "runs/web2.html").exists()


def test_a_folder_that_is_not_a_site_is_left_alone(context, tmp_path):
    (tmp_path / "index.html").write_text("mine")
    for out in (tmp_path, tmp_path / "index.html"):
        with pytest.raises(BadInput, match="for the site"):
            build(context, out)
    assert (tmp_path / "index.html").read_text() == "mine"


def test_each_page_of_an_empty_site_says_what_to_run(cli, tmp_path):
    assert cli("site", "--out", "site", "--json").json["runs"] == 0
    pages = [LexborHTMLParser(file.read_text()) for file in (tmp_path / "site").glob("*.html")]
    assert len(pages) == 7 and all(page.css_first("main code").text().startswith("firstrun ") for page in pages)


def test_every_page_fits_a_phone_and_keeps_hostile_text_as_text(chromium, made):
    site, hostile = made.internal, set()
    files = [*site.glob("*.html"), *site.glob("audits/*"), site / "runs/mended.html", next(site.glob("pages/*"))]
    with tab(chromium, viewport={"width": 360, "height": 700}, color_scheme="dark") as page:
        for file in files:
            page.goto(file.as_uri())
            assert page.evaluate("document.documentElement.scrollWidth") <= 360, file
            assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(20, 22, 26)"
            assert page.locator("[onerror]").count() == 0
            hostile |= {file.stem.partition("-")[0]} if HOSTILE in page.text_content("main") else set()
        page.goto((site / "plan.html").as_uri())
        titles = page.locator(".if-narrow .role-axis-title").all_text_contents()
    assert hostile >= {"acme", "mended", "tracers"}
    assert sorted(titles) == ["Cash (USD)", "Model cost of a run (USD)", "Month", "Runs"]


def test_the_run_log_is_searched_and_filtered_by_keyboard_under_a_web_path(chromium, made):
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=made.folder))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with server, tab(chromium) as page:
        page.goto(f"http://127.0.0.1:{server.server_port}/public/runs.html")
        expect(page.locator("tbody tr")).to_have_count(100)
        page.get_by_text("Show more").press("Enter")
        expect(page.locator("tbody tr")).to_have_count(121)
        page.get_by_role("searchbox").press_sequentially("SUCH option")
        expect(page.locator("output")).to_have_text("2 of 2")
        page.get_by_role("combobox").select_option("Docs bug")
        page.get_by_role("combobox").press("Tab")
        page.keyboard.press("Enter")
        expect(page).to_have_url(re.compile("/public/runs/web7.html"))
        server.shutdown()


def test_a_report_is_one_file_that_replays_the_break_and_then_the_proof(chromium, made, tmp_path):
    with tab(chromium) as page:
        page.clock.install()
        page.goto(report.write(made.context, made.run, tmp_path, html=True).as_uri())
        assert HOSTILE in page.inner_text(".scene") and not set("\u202e\x1b") & set(page.content())
        expect(page.locator(".receipt .stamp")).to_have_text("Verified")
        page.get_by_text("Replay the run").press("Enter")
        page.clock.run_for(20_000)
        expect(page.locator("output")).to_have_text("Proof, step 4 of 4: passed, 0.1 s")
        page.get_by_role("slider").press("Home")
        page.keyboard.press("ArrowRight")
        expect(page.locator("output")).to_have_text("First run, step 3 of 4: exit 2, 0.1 s")
        expect(page.locator(".player .error")).to_have_text("No such option: --years")
