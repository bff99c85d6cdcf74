"""Real engines for tests. `python -m tests.engines` builds the images that the suite needs."""

import os
import shutil
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pytest
from filelock import FileLock

from models.sandbox import Prerequisite, SandboxOptions
from pipelines.sandbox.bench import open_bench
from pipelines.sandbox.engines.discovery import connect
from pipelines.sandbox.engines.engine import answering
from tests.conftest import CACHE, bare_context

# Layers that several tests use, built before the tests start. Any other is built by the first test that needs it.
WARM = ("git", "node")
SEARCH_PATH = f"{os.environ['PATH']}:/usr/sbin:/sbin"
NO_HOST_NETWORKING = ("--iptables=false", "--ip-forward=false", "--ip-masq=false", "--bridge=none")


def bench_for(context, *, local_page=True, **options):
    return open_bench(context, SandboxOptions(**options), local_page=local_page, say=lambda _: None)


def sh(container, script, **keywords):
    """The output of a script that must succeed."""
    done = container.run(["bash", "-ec", script], **keywords)
    assert done.exit_code == 0, done.output
    return done.output.strip()


def containers(context):
    return {each["Id"] for each in connect(context).api.containers(all=True)}


def on(context, engine, address=None):
    environ = context.environ | ({"DOCKER_HOST": address} if address else {})
    return context.model_copy(update={"engine": engine, "environ": environ})


@contextmanager
def private_docker():
    """A daemon that touches no firewall or bridge. Its images stay in the cache, so workers take turns."""
    folder = CACHE / "test-docker"
    with FileLock(folder / "lock"), tempfile.TemporaryDirectory(dir="/run") as runtime:
        address = f"unix://{runtime}/docker.sock"
        places = ["--data-root", folder / "data", "--exec-root", f"{runtime}/run", "--pidfile", f"{runtime}/pid"]
        with (folder / "log").open("wb") as log:
            argv = ["dockerd", *places, "-H", address, *NO_HOST_NETWORKING]
            daemon = subprocess.Popen(argv, env={"PATH": SEARCH_PATH}, stdout=log, stderr=log)
        try:
            while not answering(address):
                assert daemon.poll() is None, (folder / "log").read_text()[-2000:]
                time.sleep(0.1)
            yield address
        finally:
            daemon.terminate()
            daemon.wait()


@pytest.fixture(scope="module", params=["podman", "docker"])
def engine_context(request, tmp_path_factory):
    """A context for each engine."""
    context = on(bare_context(tmp_path_factory.mktemp("engine")), request.param)
    if request.param == "podman":
        yield context
    elif os.geteuid() == 0 and shutil.which("dockerd", path=SEARCH_PATH):
        with private_docker() as address:
            yield on(context, "docker", address)
    elif answering(os.environ.get("DOCKER_HOST", "unix:///var/run/docker.sock")):
        yield context
    else:
        pytest.skip("no Docker answers, and only root can start one")


def main():
    with (
        tempfile.TemporaryDirectory() as folder,
        bench_for(bare_context(Path(folder))) as bench,
        ThreadPoolExecutor() as pool,
    ):
        list(pool.map(bench.image_for, ([Prerequisite(kind="tool", name=name)] for name in WARM)))


if __name__ == "__main__":
    main()
