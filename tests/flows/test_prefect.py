"""Whole commands against a real Prefect server, a real Dask cluster and real containers."""

import json
from contextlib import ExitStack
from decimal import Decimal

import httpx
import psutil
import pytest

from tests.conftest import bare_environment
from tests.fakes import exa, jev, treg
from tests.fakes.anthropic import claude
from tests.loopback import Reply, serve
from tests.orchestrator import containers_left, eventually, running, states
from tests.quickstarts import sh
from tests.records import save_run
from warehouse import schema
from warehouse.query import query

ENDED = ("COMPLETED", "FAILED", "CRASHED")
SCHEDULE = """
deployments:
  - name: soon
    entrypoint: firstrun.deployments.nightly
    schedules: [{interval: 10}]
    concurrency_limit: 1
    parameters: {tag: scheduled}
"""


def page(folder, name, *commands):
    (folder / name).write_text(f"# Start\n\n{sh(*commands)}")


def is_running(home, name):
    """The page has got past its first step."""
    return any(state["target"].endswith(name) and state["attempts"] and not state["status"] for state in states(home))


@pytest.fixture
def services(prefect):
    """Exa, Jev and treg, with a site for radar to find and a company to look up."""
    pages = {"/llms.txt": Reply("- [Quickstart](/start)"), "/start": Reply("```sh\necho hello\n```")}
    four = dict.fromkeys(("unattended", "breaks", "read_widely", "official"), jev.noul(0.5))
    with (
        serve(lambda request: pages[request.path]) as site,
        exa.exa([exa.page(f"{site.url}/start")]) as search,
        jev.jev(four) as judge,
        treg.treg({"name": "Acme", "employees": "60"}) as enricher,
    ):
        save_run(prefect.context, "acme", "verified", target="https://docs.acme.com/start")
        (prefect.context.home / "radar.txt").write_text(f"greetings\n{site.url}/llms.txt\n")
        yield search, judge, enricher


def row_counts(lake):
    return query(lake, "SELECT " + ", ".join(f"(SELECT count(*) FROM {name}) AS {name}" for name in schema.tables()))[0]


def test_a_scheduled_nightly_fills_a_new_home_and_a_second_repeats_nothing(prefect, services, cli, tmp_path):
    (tmp_path / "soon.yaml").write_text(SCHEDULE)
    env = prefect.context.environ | {"PREFECT_WORKER_QUERY_SECONDS": "2"}
    env |= {name: value for service in services for name, value in service.env.items()}

    def scheduled(*kinds):
        in_state = {"state": {"type": {"any_": kinds}}}
        return prefect.find("flow_runs", deployments={"name": {"any_": ["soon"]}}, flow_runs=in_state)

    with running("firstrun", "serve", "--file", "soon.yaml", env=env, log=tmp_path / "log") as server:
        begun = eventually(lambda: server.poll() or scheduled("PENDING", "RUNNING", *ENDED))
        assert server.poll() is None, (tmp_path / "log").read_text()
        httpx.post(f"{prefect.url}/deployments/{begun[0]['deployment_id']}/pause_deployment", timeout=60)
        runs = eventually(lambda: scheduled(*ENDED), 600)
    log = (tmp_path / "log").read_text()
    assert (runs[0]["state_type"], runs[0]["auto_scheduled"]) == ("COMPLETED", True), log
    assert f"Prefect's UI: {prefect.url.removesuffix('/api')}" in log
    assert {"soon", "checks", "reports"} <= {deployment["name"] for deployment in prefect.find("deployments")}
    assert any("broken.md" in each["data"] for each in prefect.find("artifacts") if each["key"] == "runs")
    sql = "SELECT outcome FROM runs WHERE tag = 'scheduled' AND origin = 'schedule' ORDER BY 1"
    outcomes = [row["outcome"] for row in cli("sql", sql, "--json", env=env).json["rows"]]
    assert outcomes == ["docs_bug", "needs_prerequisite", "passes"]
    assert "passing.md" in (prefect.context.home / "reports/page_health.md").read_text()

    counts = row_counts(prefect.context.lake)
    again = cli("flow", "nightly", "--json", env=env)
    done = {stage["name"] for stage in again.json["stages"] if stage["state"] == "done"}
    assert again.exit == 0 and done >= {"radar", "receipts", "checks", "buyers", "economics", "work"}, again.out
    assert row_counts(prefect.context.lake) == counts
    assert [counts[name] for name in ("runs", "receipts", "radar_pages", "work_items")] == [5, 5, 1, 2]
    assert [len(service.requests) for service in services] == [1, 1, 1]
    assert query(prefect.context.lake, "SELECT runs FROM account_usage WHERE kind = 'radar'") == [{"runs": 1}]


def test_the_server_answers_no_other_site(prefect):
    asking = {"Origin": "https://example.com", "Access-Control-Request-Method": "POST"}
    assert httpx.options(f"{prefect.url}/deployments/", headers=asking).status_code == 400
    assert httpx.get(f"{prefect.url}/health", headers={"Host": "example.com"}).status_code == 400


def test_a_failed_check_stops_the_reports_and_a_stage_with_no_input_says_so(prefect, cli, context, tmp_path):
    (tmp_path / ".env").write_text(f"PREFECT_API_URL={prefect.url}\r\n", "utf-16")
    (tmp_path / "models.py").write_text("raise SystemExit(9)")
    (tmp_path / "list.txt").write_text("pypi:acme, Acme, free\n")
    done = {"day": 100_000, "target": "pypi:acme", "labels": {"origin": "schedule", "account": "Acme"}}
    save_run(context, "unproven", "verified", attempts=(), **done)
    answer = cli("flow", "nightly", "--set", "targets=list.txt", "--json")
    stages = {stage["name"]: stage for stage in answer.json["stages"]}
    assert answer.exit == 1, stages
    assert stages["runs"]["state"] == "skipped" and "it runs weekly" in stages["runs"]["summary"]
    assert stages["reports"]["state"] == "stopped" and "id=unproven" in stages["reports"]["summary"]
    assert not (context.home / "reports").exists()


def test_a_killed_batch_resumes_without_repeating_or_paying_again(prefect, cli, context, tmp_path):
    page(tmp_path, "odd.md", "python -c 'import sys; sys.exit(\"The frobnicator is unhappy\")'")
    page(tmp_path, "slow.md", "echo begun", "sleep 4")
    (tmp_path / "list.csv").write_text("page,account,tier,cadence\nodd.md,Acme,scale,Daily\nabsent.md\nslow.md\n")
    arguments = ("run", "--targets", "list.csv", "--tag", "t", "--lanes", "1", "--json")
    verdict = {"class": "docs_bug", "confidence": 0.9, "reason": "The command fails."}
    with claude(verdict) as model:
        env = context.environ | prefect.env | model.env
        with running("firstrun", *arguments, env=env, log=tmp_path / "log") as batch:
            eventually(lambda: is_running(context.home, "slow.md"))
            batch.kill()
        eventually(lambda: not containers_left(context), 60)
        paid, begun = len(model.requests), {state["id"] for state in states(context.home)}
        answer = cli(*arguments, env=env)
        assert len(model.requests) == paid > 0
    assert (answer.exit, answer.json["resumed"]) == (1, True)
    assert [page["outcome"] or page["state"] for page in answer.json["pages"]] == ["docs_bug", "refused", "passes"]
    assert {row["id"] for row in query(context.lake, "FROM runs WHERE tag = 't'")} == begun
    assert query(context.lake, "SELECT account, tier, cadence, sum(usd) AS usd FROM costs GROUP BY ALL") == [
        {"account": "Acme", "tier": "scale", "cadence": "nightly", "usd": Decimal(answer.json["spent_usd"])}
    ]
    eventually(lambda: prefect.find("task_runs", task_runs={"name": {"like_": f"page 3: {tmp_path.name}/slow.md"}}))


def test_a_batch_runs_each_page_under_its_own_projects_settings(prefect, cli, tmp_path):
    settings = {"ours": 'setup = ["export REGION=test"]\nstep_timeout = 9\nrun_timeout = 99', "typo": "setpu = []"}
    for name, text in (settings | {"matrix": 'python = "3.11, 3.12"\nskip = "REGION"'}).items():
        (tmp_path / name).mkdir()
        (tmp_path / name / "firstrun.toml").write_text(text)
        page(tmp_path / name, "start.md", 'test "$REGION" = test')
    (tmp_path / "list.txt").write_text("ours/start.md\ntypo/start.md\nmatrix/start.md\n")
    answer = cli("run", "--targets", "list.txt", "--step-timeout", 50, "--json", env=prefect.env)
    ours, typo, _ = answer.json["pages"]
    assert (ours["outcome"], typo["state"], "setpu" in typo["detail"]) == ("passes", "refused", True)
    matrix, ours = (state["options"] for state in sorted(states(tmp_path / "home"), key=lambda state: state["target"]))
    assert (ours["step_timeout"], ours["run_timeout"], matrix["sandbox"]["python"]) == (50, 99, "3.11")
    cli("flow", "runs", "--set", "targets=list.txt", env=prefect.env)
    assert sorted(state["outcome"] for state in states(tmp_path / "home")) == ["inconclusive"] * 2 + ["passes"] * 2


def test_a_batch_outlives_its_prefect_server_and_the_next_one_works(cli, context, tmp_path):
    for name in ("during.md", "after.md"):
        page(tmp_path, name, "echo begun", "sleep 1")
    (tmp_path / "list.txt").write_text("during.md\nafter.md\n")
    env = context.environ | {"PREFECT_CLIENT_MAX_RETRIES": "0"}
    arguments = ("run", "--targets", "list.txt", "--lanes", "1")
    with running("firstrun", *arguments, env=env, log=tmp_path / "log") as batch:
        eventually(lambda: states(context.home))
        children = psutil.Process(batch.pid).children()
        (server,) = (child for child in children if "firstrun.prefect_server" in child.cmdline())
        server.kill()
        assert batch.wait(300) == 0
    log = (tmp_path / "log").read_text()
    assert "2 passes" in log and "No result is lost" in log and "error" not in log.lower(), log
    assert not containers_left(context)
    (tmp_path / "list.txt").write_text("after.md\n")
    again = cli(*arguments)
    assert (again.exit, "Prefect's server" in again.err) == (0, False)
    assert query(context.lake, "SELECT outcome FROM runs") == [{"outcome": "passes"}] * 3


def test_dask_workers_send_evidence_back_and_a_killed_one_costs_its_allowance(prefect, context, tmp_path):
    page(tmp_path, "slow.md", "echo begun", "sleep 4")
    page(tmp_path, "quick.md", "echo done")
    (tmp_path / "list.txt").write_text("slow.md\nquick.md\n")
    local, workers = ("--host", "127.0.0.1", "--no-dashboard"), {}
    with ExitStack() as stack:

        def start(name, program, *arguments, env=context.environ):
            return stack.enter_context(running(program, *arguments, env=env, log=tmp_path / f"{name}.log"))

        file = tmp_path / "scheduler.json"
        listen = ("--port", "0", "--dashboard-address", "127.0.0.1:0", "--scheduler-file", file)
        start("scheduler", "dask", "scheduler", *local, *listen)
        address = json.loads(eventually(lambda: file.exists() and file.read_text()))["address"]
        for name in ("one", "two"):
            (tmp_path / name).mkdir()
            worker = ("worker", address, *local, "--no-nanny", "--nthreads", "1", "--dashboard-address", "127.0.0.1:0")
            workers[tmp_path / name / "home"] = start(name, "dask", *worker, env=bare_environment(tmp_path / name))
        arguments = ("run", "--targets", "list.txt", "--dask", address, "--max-cost", "0.10")
        batch = start("batch", "firstrun", *arguments, env=context.environ | prefect.env)
        (doomed,) = eventually(lambda: [home for home in workers if is_running(home, "slow.md")])
        workers[doomed].kill()
        assert batch.wait(300) == 0, (tmp_path / "batch.log").read_text()
    assert query(context.lake, "SELECT tries, outcome FROM batch_pages JOIN runs ON id = run_id ORDER BY n") == [
        {"tries": 2, "outcome": "passes"},
        {"tries": 1, "outcome": "passes"},
    ]
    assert query(context.lake, "SELECT usd, estimated FROM costs") == [{"usd": Decimal("0.1"), "estimated": True}]
    assert len(list(context.home.glob("runs/*/receipt.json"))) == 2
    assert sum(len(states(home)) for home in workers) == 3
