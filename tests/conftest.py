import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import platformdirs
import pytest
from hypothesis import settings

import firstrun  # noqa: F401 (turns the libraries' telemetry off)
from models.context import Context

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parents[1]
FIRSTRUN = Path(sys.executable).with_name("firstrun")
# All that a test takes from the machine: where its programs, certificates, package indexes and engine are.
MACHINE = (
    *("PATH", "SSL_CERT_FILE", "SSL_CERT_DIR", "PIP_INDEX_URL", "UV_DEFAULT_INDEX", "NPM_CONFIG_REGISTRY"),
    *("DOCKER_HOST", "XDG_RUNTIME_DIR"),
)
# Images take minutes to build, so every test shares the user's cache.
CACHE = Path(os.environ.get("FIRSTRUN_CACHE") or platformdirs.user_cache_path("firstrun"))


def bare_environment(folder):
    (folder / "user").mkdir(exist_ok=True)
    kept = {name: os.environ[name] for name in MACHINE if name in os.environ}
    places = {"HOME": folder / "user", "FIRSTRUN_HOME": folder / "home", "FIRSTRUN_CACHE": CACHE}
    return kept | {"LANG": "C.UTF-8"} | {name: str(path) for name, path in places.items()}


def bare_context(folder):
    return Context(home=folder / "home", cache=CACHE, environ=bare_environment(folder))


@dataclass
class Answer:
    exit: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def environment(tmp_path):
    return bare_environment(tmp_path)


@pytest.fixture
def context(tmp_path):
    return bare_context(tmp_path)


@pytest.fixture
def other(context, tmp_path):
    """Another home, as on another machine."""
    return context.model_copy(update={"home": tmp_path / "other"})


@pytest.fixture
def no_pauses(monkeypatch):
    monkeypatch.setattr("pipelines.judges.retries.PAUSES", (0, 0))


@pytest.fixture
def cli(tmp_path, environment):
    """Run the installed `firstrun` in a new process, with an empty HOME and no keys."""

    def run(*arguments, env=None, cwd=tmp_path, stdin=""):
        done = subprocess.run(
            [FIRSTRUN, *map(str, arguments)],
            env=environment | (env or {}),
            cwd=cwd,
            input=stdin,
            capture_output=True,
            text=True,
            timeout=900,
        )
        return Answer(done.returncode, done.stdout, done.stderr)

    return run
