"""Share codes: what they leave out, their limits, and their viewer in Chromium."""

import base64
import json
import random
import re
import zlib
from pathlib import Path
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from flows import report
from flows.site.build import build
from models.errors import BadInput, OverLimit
from reports import share
from reports.redaction import Redaction
from reports.story.tell import tell
from tests.conftest import bare_context
from tests.records import run_state
from tests.reports.browser import tab
from tests.reports.mended import HOSTILE, add_bisect, attempt, mended_run, result, runbook


def unpacked(code):
    return json.loads(zlib.decompress(base64.urlsafe_b64decode(code.removeprefix("fr1.") + "==")))


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("in /srv/acme/src/a.py", "in src/a.py"),
        ("cd /srv/acme", "cd ."),
        ("/srv/acme2/a /root/srv/acme/a /tmp/a", "/srv/acme2/a /root/srv/acme/a /tmp/a"),
        ("read /tmp/page.md.", "read page.md."),
        ("https://me:hunter2@example.com/simple", "https://me:***@example.com/simple"),
    ],
)
def test_only_this_machines_paths_are_taken_out(text, shown):
    assert Redaction({"/tmp/page.md": "page.md"}, [Path("/srv/acme"), Path("/tmp")]).text(text) == shown


def test_a_report_and_a_code_name_no_path_and_leave_the_receipt_intact(cli, context, tmp_path):
    folder = mended_run(context, tmp_path / "repo")
    page = Path(cli("report", "last", "--html", "--json").json["file"]).read_text()
    shared = cli("share", "mend", "--site", "https://example.com/docs/index.html", "--json").json
    assert "built src" in page and str(tmp_path) not in page + json.dumps(unpacked(shared["code"]))
    assert shared["link"] == f"https://example.com/docs/view.html#{shared['code']}"
    assert "# Docs bug, with a proven fix" in cli("report").out
    with pytest.raises(BadInput, match="evidence"):
        report.write(context, folder, folder.path, html=True)


def noisy(steps, text=0, output=0):
    def noise(size, source=random.Random(1)):  # noqa: B008
        return source.randbytes(size).hex()

    ran = [result(n, f"echo {noise(text)}", f"{noise(output)}the end") for n in range(1, steps + 1)]
    state = run_state("one", attempts=(attempt("first", *ran),))
    return lambda keep: tell(state, runbook(), "", None, keep)


def test_outputs_are_cut_from_the_start_until_a_code_fits():
    code = share.code(noisy(100, output=5000))
    lines = unpacked(code)["scenes"][0]["tries"][0]["lines"]
    assert len(code) <= share.LIMITS["code"]
    assert lines[1]["text"] == "9,707 earlier characters are left out." and lines[2]["text"].endswith("the end")


def test_a_run_that_fits_no_code_is_refused_with_the_limit():
    with pytest.raises(OverLimit, match="60,000 characters"):
        share.code(noisy(100, text=1000))


@pytest.mark.parametrize("page", ["", "/", "/index.html", "/view.html#fr1.old", "/?q=a"])
def test_any_address_of_a_site_gives_its_viewer(page):
    assert share.link(f"https://example.com/site{page}", "fr1.new") == "https://example.com/site/view.html#fr1.new"


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """A site with one run."""
    folder = tmp_path_factory.mktemp("share")
    context = bare_context(folder)
    add_bisect(run := mended_run(context, folder / "repo"))
    build(context, folder / "public", publish=["*"])
    return SimpleNamespace(context=context, run=run, public=folder / "public")


def test_the_viewer_draws_a_code_as_the_site_draws_its_run(chromium, made):
    code = report.share_code(made.context, made.run)
    outline = """story => [...story.querySelectorAll("*")].map(node => [
        node.tagName, Object.fromEntries([...node.attributes].map(one => [one.name, one.value])),
        node.children.length ? "" : node.textContent])"""
    with tab(chromium) as page:
        page.goto((made.public / "runs/mended.html").as_uri())
        drawn = page.locator(".story").evaluate(outline)
        page.goto(f"{(made.public / 'view.html').as_uri()}#{code}")
        assert page.locator(".story").evaluate(outline) == drawn
        page.click(".steps nav a")
        assert page.url.endswith(code)
        page.goto((made.public / "view.html").as_uri())
        page.fill("textarea", "<https://example.com/view.html#" + "\r\n".join(re.findall(".{1,70}", code)) + ">")
        page.click("form button")
        expect(page.locator(".story h1")).to_have_text("Docs bug, with a proven fix")


def packed(content):
    content = content if isinstance(content, bytes) else json.dumps(content).encode()
    return "fr1." + base64.urlsafe_b64encode(zlib.compress(content, 9)).decode().rstrip("=")


def opened(page, codes):
    """For each code, the viewer's refusal, or `drawn`. Any other error is thrown."""
    script = """async codes => {
        const rules = JSON.parse(document.forms.viewer.dataset.rules), answers = [];
        for (const code of codes) {
            try {
                draw(await unpack(code, rules)).querySelectorAll(".steps").forEach(addReplay);
                answers.push("drawn");
            } catch (error) {
                if (!(error instanceof Refusal)) throw new Error(`${error} from ${code}`);
                answers.push(error.message);
            }
        }
        return answers;
    }"""
    return page.evaluate(script, codes)


def mutated(value, chance):
    odd = [None, 0, -1, 1e308, True, "", "constructor", "\ud800", HOSTILE, [], {}, [[]], [None], {"__proto__": {}}]
    if chance.random() < 0.004:
        return chance.choice(odd)
    if isinstance(value, dict):
        return {key: mutated(inner, chance) for key, inner in value.items() if chance.random() > 0.001}
    if isinstance(value, list):
        return [mutated(inner, chance) for inner in value for _ in range(chance.choices([1, 0, 2], [60, 1, 1])[0])]
    return value


def fuzzed(story, seed):
    chance = random.Random(seed)
    code = list(packed(mutated(story, chance)))
    if chance.random() < 0.2:
        at = chance.randrange(len(code))
        code[at : at + chance.choice([0, 1, 9999])] = chance.choices("A_-=#%. \u202e", k=chance.randrange(3))
    return "".join(code)


def test_the_viewer_opens_or_refuses_any_code_and_bounds_what_it_unpacks(chromium, made):
    story = report.Shown(made.context, made.run).story().model_dump(mode="json")
    refusals = {
        packed(b" " * 40_000_000): "more than 500,000 bytes",
        "fr1." + "A" * 60_000: "at most 60,000 characters",
        "fr2.AAAA": "newer FirstRun",
        "hello": "not a share code",
        packed(story)[:-9]: "damaged",
        packed(b"[" * 200_000 + b"]" * 200_000): "damaged",
        packed(None): "damaged",
        packed(story | {"tone": 'good" onclick="alert(1)'}): "damaged",
        packed(story | {"tracks": []}): "damaged",
    }
    with tab(chromium) as page:
        page.goto((made.public / "view.html").as_uri())
        for answer, wanted in zip(opened(page, list(refusals)), refusals.values(), strict=True):
            assert wanted in answer
        assert 20 < opened(page, [fuzzed(story, seed) for seed in range(200)]).count("drawn") < 180


def with_every_text(value, text):
    if isinstance(value, dict):
        return {key: inner if key in ("tone", "kind") else with_every_text(inner, text) for key, inner in value.items()}
    if isinstance(value, list):
        return [with_every_text(inner, text) for inner in value]
    return text if isinstance(value, str) else value


@pytest.mark.parametrize("path", ["../../outside.html", '"><img src="../outside.png">'])
def test_a_path_in_a_code_is_shown_and_never_loaded_or_linked(chromium, made, path):
    story = with_every_text(report.Shown(made.context, made.run).story().model_dump(mode="json"), path)
    with tab(chromium) as page:
        asked = []
        page.on("request", lambda request: asked.append(request.url.rpartition("/")[2]))
        page.goto(f"{(made.public / 'view.html').as_uri()}#{packed(story)}")
        expect(page.locator(".story h1")).to_have_text(path)
        links = page.locator("#view [href], #view [src]").evaluate_all(
            "all => all.map(one => one.getAttribute('href'))"
        )
    assert links == [f"#step-{n + 1}" for n in range(len(story["scenes"]))]
    assert sorted(asked) == ["site.css", "site.js", "view.html"]
