"""A fault in mid-run ends in a true verdict or none, with a clear message, and the next run works."""

import json
import os
import signal
import socket
import subprocess

import pytest

from flows.loading import load_pending
from pipelines.sandbox.engines.discovery import connect
from tests.conftest import FIRSTRUN
from tests.engines import containers
from tests.loopback import Reply, serve
from tests.orchestrator import eventually
from tests.quickstarts import run, sh, write
from tests.records import save_run
from warehouse.query import query


@pytest.fixture
def paused(tmp_path, environment):
    """The process of a run that rests in its second step, and its state. The secret lets a resumed run go through."""
    page = write(tmp_path, sh("echo one", 'sleep "$PAUSE"', "echo two"))
    command, pipes = (
        [FIRSTRUN, page, "--secret", "PAUSE", "--json"],
        dict.fromkeys(("stdout", "stderr"), subprocess.PIPE),
    )
    with subprocess.Popen(command, env=environment | {"PAUSE": "600.0000"}, text=True, **pipes) as process:
        assert any("sleep" in line for line in process.stderr)
        yield process, json.loads(next(tmp_path.glob("home/runs/*/state.json")).read_text())
        process.kill()


def resumed(cli):
    return cli("run", "--resume", "last", "--secret", "PAUSE", "--json", env={"PAUSE": "0.000001"}).json


def test_ctrl_c_removes_the_container(paused, context):
    process, state = paused
    process.send_signal(signal.SIGINT)
    assert process.wait() == 130
    assert state["attempts"][0]["container"] not in containers(context)


def test_a_killed_runs_container_goes_and_the_run_resumes(paused, cli, context):
    process, state = paused
    process.kill()
    assert (state["status"], len(state["attempts"][0]["steps"])) == (None, 1)
    eventually(lambda: state["attempts"][0]["container"] not in containers(context))
    answer = resumed(cli)
    assert (answer["id"], answer["status"], answer["steps_run"]) == (state["id"], "passed", 3)


def test_a_container_that_is_killed_gives_no_verdict_and_the_run_resumes(paused, cli, context):
    process, state = paused
    connect(context).api.kill(state["attempts"][0]["container"])
    error = json.load(process.stdout)["error"]
    assert (process.wait(), error["code"], "--resume" in error["message"]) == (4, "sandbox_failed", True)
    assert resumed(cli)["outcome"] == "passes"


def test_a_step_that_is_killed_from_outside_is_no_docs_bug(context):
    assert run(context, sh("sh -c 'kill -KILL $$'")).state.outcome == "inconclusive"


@pytest.mark.parametrize("status", [503, None], ids=["overloaded", "gone"])
def test_an_index_that_is_down_is_no_docs_bug(context, status):
    with serve(lambda _: Reply("Later.", 503)) as server, socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        index = f"{server.url}/simple" if status else f"http://127.0.0.1:{deaf.getsockname()[1]}/simple"
        offline = context.model_copy(update={"environ": context.environ | {"PIP_INDEX_URL": index}})
        state = run(offline, sh("pip install --retries 1 six")).state
    assert (state.outcome, state.first_break.class_) == ("inconclusive", "network")


@pytest.mark.parametrize("digest", ["", f"#sha256={'0' * 64}"], ids=["bare", "hashed"])
def test_an_index_that_drops_in_mid_download_is_no_docs_bug(context, digest):
    def answer(request):
        if request.path.endswith(".whl"):
            return Reply(b"PK\x03\x04", headers={"Content-Length": 100_000})
        return Reply(f'<a href="/six-1.0-py3-none-any.whl{digest}">six</a>', headers={"Content-Type": "text/html"})

    with serve(answer) as server:
        failing = context.model_copy(update={"environ": context.environ | {"PIP_INDEX_URL": f"{server.url}/simple"}})
        state = run(failing, sh("pip install --retries 1 six")).state
    assert (state.outcome, state.first_break.class_) == ("inconclusive", "network")


def test_a_package_that_does_not_exist_is_a_docs_bug(context):
    with serve(lambda _: Reply("No.", 404)) as server:
        empty = context.model_copy(update={"environ": context.environ | {"PIP_INDEX_URL": f"{server.url}/simple"}})
        assert run(empty, sh("pip install six")).state.outcome == "docs_bug"


def test_a_damaged_state_and_parquet_file_are_named_and_the_next_run_works(cli, context, tmp_path):
    damaged, _ = save_run(context, "hurt"), save_run(context, "whole")
    load_pending(context)
    damaged.write_bytes(damaged.read_bytes()[:200])
    (parquet := next(context.lake.glob("batches/*/loads/*.parquet"))).write_bytes(b"PAR1")
    refused = cli("run", "--resume", "hurt")
    assert (refused.exit, f"{damaged} is damaged" in refused.err, damaged.exists()) == (4, True, True)
    answer = cli(write(tmp_path, sh("echo one")))
    assert (answer.exit, f"{parquet} was damaged" in answer.err) == (0, True)
    assert query(context.lake, "SELECT outcome FROM runs") == [{"outcome": "passes"}] * 3


@pytest.mark.skipif(os.geteuid(), reason="only root can mount a small disk")
def test_a_full_disk_is_named_and_harms_no_record(tmp_path, environment):
    page = write(tmp_path, sh("echo one"))
    script = """mkdir "$FIRSTRUN_HOME"; mount -t tmpfs -o size=2m none "$FIRSTRUN_HOME"
        "$0" "$1" --json; cat /dev/zero >"$FIRSTRUN_HOME/filler"; "$0" "$1" --json
        echo "$1" | "$0" run --targets /dev/stdin --json
        rm "$FIRSTRUN_HOME/filler"; "$0" sql 'SELECT outcome FROM runs' --json"""
    # The engine must not start inside the private mounts, which end with the script.
    subprocess.run([FIRSTRUN, "image", "build"], env=environment, check=True, capture_output=True)
    done = subprocess.run(
        ["unshare", "-m", "bash", "-c", script, FIRSTRUN, page], env=environment, capture_output=True, text=True
    )
    first, second, batch, rows = map(json.loads, done.stdout.splitlines())
    assert (first["outcome"], second["error"]["code"], rows["rows"]) == ("passes", "disk_full", [{"outcome": "passes"}])
    assert batch["error"]["code"] == "disk_full"
