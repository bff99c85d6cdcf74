import io
import tarfile
import zipfile
from decimal import Decimal

import pytest

from models.context import Endpoint, Endpoints
from models.errors import BadInput, BudgetSpent, NoVerdict
from pipelines.judges.meter import Meter
from pipelines.pages import remote
from pipelines.pages.load import load_route
from pipelines.pages.origin import format_of
from pipelines.quickstart.planning.plan import plan
from tests.loopback import Reply, serve

PAGE = "# Acme\n\n```sh\nacme go\n```\n"
SHELL = '<html><body><div id="root"></div><script src="a.js"></script></body></html>'


def html(text, status=200):
    return Reply(text, status, {"Content-Type": "text/html"})


def site(pages):
    return serve(lambda request: pages.get(request.path, Reply(status=404)))


def steps(route):
    return [step.text for step in plan(route).steps]


def test_an_address_gives_html_or_markdown(context):
    with site({"/docs/start/": html("<h1>Start</h1><pre>$ ls</pre>"), "/a.md": Reply(PAGE)}) as server:
        route = load_route(context, [f"{server.url}/docs/start/#start", f"{server.url}/a.md"])
    assert steps(route) == ["ls", "acme go"]
    assert ([page.path for page in route.pages], route.local) == (["start.html", "a.md"], False)


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (html("<pre>$ ls</pre>", 404), "HTTP 404"),
        (html("<pre>$ ls</pre>", 403), "login"),
        (html("<pre>$ ls</pre>", 503), "try again"),
        (html("<title>Page not found | Acme</title><pre>$ ls</pre>"), "error page"),
        (html('<form><input type="password"></form>'), "login page"),
        (html(SHELL), "FIRECRAWL_API_KEY"),
    ],
)
def test_what_stands_in_for_a_page_gives_no_verdict(context, reply, reason):
    with site({"/": reply}) as server, pytest.raises(NoVerdict, match=reason):
        load_route(context, [server.url])


def test_a_page_that_the_user_did_not_name_cannot_be_on_this_machine(context):
    with site({"/": Reply(PAGE)}) as server, pytest.raises(NoVerdict, match="private address"):
        load_route(context, [server.url], named=False)
    assert not server.requests


def test_firecrawl_reads_a_page_that_needs_javascript_through_the_meter(context):
    scraped = {"success": True, "data": {"markdown": PAGE, "metadata": {"statusCode": 200, "creditsUsed": 1}}}
    pages = {"/": html(SHELL), "/v2/scrape": Reply(scraped)}
    with site(pages) as server:
        keyed = context.model_copy(update={"endpoints": Endpoints(firecrawl=Endpoint(key="fc-key", url=server.url))})
        meter = Meter(Decimal(1))
        assert steps(load_route(keyed, [server.url], meter=meter)) == ["acme go"]
        assert server.requests[-1].json["maxAge"] == 0
        with pytest.raises(BudgetSpent):
            load_route(keyed, [server.url], meter=Meter(Decimal(0)))
        pages["/v2/scrape"] = Reply({"success": False, "error": "no credits"}, 402)
        with pytest.raises(NoVerdict, match="402"):
            load_route(keyed, [server.url], meter=meter)
        scraped["data"]["metadata"]["statusCode"] = 404
        pages["/v2/scrape"] = Reply(scraped)
        with pytest.raises(NoVerdict, match="404"):
            load_route(keyed, [server.url])
    assert [(cost.service, cost.usd) for cost in meter.costs] == [("firecrawl", Decimal("0.01")), ("firecrawl", 0)]


@pytest.mark.parametrize(
    ("url", "revision", "path"),
    [
        ("https://github.com/o/r", "HEAD", "README.md"),
        ("https://github.com/o/r.git", "HEAD", "README.md"),
        ("https://github.com/o/r/?tab=readme-ov-file", "HEAD", "README.md"),
        ("https://github.com/o/r/tree/v1/docs", "v1", "docs/README.md"),
        ("https://github.com/o/r/blob/main/docs/get%20started.rst?plain=1", "main", "docs/get started.rst"),
        ("https://raw.githubusercontent.com/o/r/refs/heads/main/a.md", "main", "a.md"),
    ],
)
def test_a_github_page_maps_to_its_source(url, revision, path):
    base, paths = remote.github_source(url)
    assert (base, paths[0]) == (f"{remote.RAW}/o/r/{revision}/", path)


def test_a_repositorys_readme_and_its_includes_are_fetched(context, monkeypatch):
    pages = {"/o/r/HEAD/README.rst": Reply(".. include:: docs/a.rst"), "/o/r/HEAD/docs/a.rst": Reply("Do::\n\n  $ ls")}
    with site(pages) as server:
        monkeypatch.setattr(remote, "RAW", server.url)
        assert steps(load_route(context, ["https://github.com/o/r"])) == ["ls"]


def test_pypi_gives_the_readme_of_the_latest_final_release(context):
    wheel = io.BytesIO()
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.writestr(
            "acme-1.10.dist-info/METADATA", f"Name: acme\nDescription-Content-Type: text/markdown\n\n{PAGE}"
        )
    links = "".join(f'<a href="/{each}.whl">acme-{each}-py3-none-any.whl</a>' for each in ("1.9", "1.10", "2.0a1"))
    with site({"/simple/acme/": html(links), "/1.10.whl": Reply(wheel.getvalue())}) as server:
        indexed = context.model_copy(update={"environ": {"PIP_INDEX_URL": f"{server.url}/simple"}})
        route = load_route(indexed, ["pypi:acme"])
        with pytest.raises(NoVerdict, match="no package named absent"):
            load_route(indexed, ["pypi:absent"])
    assert (steps(route), plan(route).assumes) == (["acme go"], ("pypi:acme",))


def test_a_title_underlined_with_backticks_is_no_sign_of_markdown():
    assert format_of("README", "Usage\n`````\n\nRun::\n\n    ls\n") == "rst"
    assert format_of("README", "Run::\n\n```\nls\n```\n") == "md"


def test_npm_gives_the_readme_of_the_latest_release(context):
    packed, member = io.BytesIO(), tarfile.TarInfo("package/readme.md")
    member.size = len(PAGE)
    with tarfile.open(fileobj=packed, mode="w:gz") as tar:
        tar.addfile(member, io.BytesIO(PAGE.encode()))
    pages = {"/a.tgz": Reply(packed.getvalue())}
    with site(pages) as server:
        versions = {"1.0.0": {"dist": {"tarball": f"{server.url}/a.tgz"}}}
        pages["/@acme%2Fcli"] = Reply({"dist-tags": {"latest": "1.0.0"}, "versions": versions})
        registered = context.model_copy(update={"environ": {"NPM_CONFIG_REGISTRY": server.url}})
        assert steps(load_route(registered, ["npm:@acme/cli"])) == ["acme go"]


@pytest.mark.parametrize("target", ["pypi:", "pypi:../x", "npm:a b", "http://", "http://[x"])
def test_a_malformed_target_is_refused(context, target):
    with pytest.raises(BadInput):
        load_route(context, [target])
