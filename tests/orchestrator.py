"""One real Prefect server for every test, on either worker, and helpers for commands that keep running."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest

from firstrun.prefect_api import own_server
from pipelines.sandbox.engines.discovery import connect
from tests.conftest import bare_context


class Prefect:
    def __init__(self, context, url):
        self.context, self.url, self.env = context, url, {"PREFECT_API_URL": url}

    def find(self, kind, **filters):
        """Such as `find("artifacts")`."""
        return httpx.post(f"{self.url}/{kind}/filter", json=filters, timeout=60).raise_for_status().json()


@pytest.fixture(scope="module")
def prefect(tmp_path_factory):
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "orchestrator"
    folder.mkdir(exist_ok=True)
    context = bare_context(folder)
    with own_server(context) as url:
        yield Prefect(context, url)


@contextmanager
def running(program, *arguments, env, log):
    with log.open("wb") as file:
        command = [Path(sys.executable).with_name(program), *map(str, arguments)]
        process = subprocess.Popen(command, env=env, cwd=log.parent, stdout=file, stderr=file)
    try:
        yield process
    finally:
        process.terminate()
        try:
            process.wait(30)
        finally:
            process.kill()


def states(home):
    return [json.loads(path.read_text()) for path in home.glob("runs/*/state.json")]


def containers_left(context):
    """Of the containers that the home's runs used, those that the engine still has."""
    used = {attempt["container"] for state in states(context.home) for attempt in state["attempts"]}
    assert used
    return used & {each["Id"] for each in connect(context).api.containers(all=True)}


def eventually(look, seconds=300):
    deadline = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < deadline, "It did not happen in time."
        time.sleep(0.5)
    return found
