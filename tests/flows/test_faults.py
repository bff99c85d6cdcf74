"""A fault in mid-run ends in a true verdict or none, with a clear message, and the next run works."""

import json
import os
import subprocess

import pytest

from flows.loading import load_pending
from pipelines.sandbox.engines.discovery import connect
from tests.conftest import FIRSTRUN
from tests.loopback import Reply, serve
from tests.quickstarts import run, sh, write
from tests.records import save_run
from warehouse.query import query


def test_a_container_that_is_killed_gives_no_verdict_and_the_run_resumes(cli, tmp_path, environment, context):
    command = [FIRSTRUN, write(tmp_path, sh("echo one", "sleep 3")), "--json"]
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        assert any("sleep" in line for line in process.stderr)
        state = json.loads(next(tmp_path.glob("home/runs/*/state.json")).read_text())
        connect(context).api.kill(state["attempts"][0]["container"])
        error = json.load(process.stdout)["error"]
    assert (process.returncode, error["code"], "--resume" in error["message"]) == (4, "sandbox_failed", True)
    assert cli("run", "--resume", "last", "--json").json["outcome"] == "passes"


def test_a_step_that_is_killed_from_outside_is_no_docs_bug(context):
    assert run(context, sh("sh -c 'kill -KILL $$'")).state.outcome == "inconclusive"


@pytest.mark.parametrize("status", [503, None], ids=["overloaded", "gone"])
def test_an_index_that_is_down_is_no_docs_bug(context, status):
    with serve(lambda _: Reply("Later.", 503)) as server:
        index = f"{server.url}/simple" if status else "http://127.0.0.1:9/simple"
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
