"""The engine dies in mid-run. The service that is killed is this test's own, on a socket that no other run uses."""

import os

import pytest

from flows.run import resume, run_page
from models.config import RunOptions
from models.errors import SandboxFailed
from pipelines.quickstart import run_folder
from pipelines.sandbox.engines import podman
from tests.engines import bench_for, containers, on
from tests.quickstarts import sh, write


@pytest.fixture
def services(monkeypatch):
    """The processes of the Podman services that FirstRun starts during the test."""
    started, start = [], podman.start

    def start_and_note(context, socket):
        engine, process = start(context, socket)
        started.append((process, socket))
        return engine, process

    monkeypatch.setattr(podman, "SOCKET", f"test-{os.getpid()}.sock")
    monkeypatch.setattr(podman, "start", start_and_note)
    yield started
    for process, socket in started:
        process.terminate()
        process.wait()
        socket.unlink(missing_ok=True)


def kill(services):
    [(process, _)] = services
    process.kill()
    process.wait()


@pytest.mark.parametrize(
    ("lines", "moment", "recorded", "outcome"),
    [
        (["echo one", "echo two", "echo three"], "3/3", [[1, 2]], "passes"),
        (["mkdir app", "touch app/a.txt", "cat a.txt"], "Proof: 2/", [[1, 2, 3], [1]], "docs_bug"),
    ],
    ids=["first run", "proof"],
)
def test_a_killed_engine_gives_no_verdict_and_loses_nothing(
    context, tmp_path, services, lines, moment, recorded, outcome
):
    context = on(context, "podman")

    def kill_at_the_moment(line):
        if line.startswith(moment):
            kill(services)

    with pytest.raises(SandboxFailed, match=r"check that the engine is running.*--resume"):
        run_page(context, [str(write(tmp_path, sh(*lines)))], RunOptions(), progress=kill_at_the_moment)
    state = run_folder.find(context, "last").state
    assert (state.status, state.outcome) == (None, None)
    assert [[result.n for result in attempt.steps] for attempt in state.attempts] == recorded
    assert not containers(context) & {attempt.container for attempt in state.attempts}
    assert resume(context, "last", RunOptions()).state.outcome == outcome


def test_an_engine_that_is_killed_after_the_last_step_leaves_no_container(context, services):
    context = on(context, "podman")
    with bench_for(context) as bench, bench.container() as container:
        kill(services)
    assert container.id not in containers(context)
