"""Find or start the Prefect server that a flow reports to."""

import fcntl
import logging
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, chdir, contextmanager
from pathlib import Path

from firstrun import output, settings
from firstrun.prefect_server import ADDRESS, ALIVE, STARTING, USERS
from models.context import Context
from models.errors import FirstRunError, Unreachable
from pipelines.masking import mask_url_passwords

START_SECONDS = 300
DEFAULTS = {
    "PREFECT_CLIENT_MAX_RETRIES": "1",
    "PREFECT_SERVER_ALLOW_EPHEMERAL_MODE": "false",
    "PREFECT_LOGGING_TO_API_WHEN_MISSING_FLOW": "ignore",
}
QUIET = {"PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL": "CRITICAL"}
"""Prefect's log still goes to its UI. The terminal gets FirstRun's own lines."""


@contextmanager
def connected(context: Context, port: int = 0, *, quiet: bool = True) -> Iterator[str]:
    """The API's address. Prefect reads its settings as it is imported, so import it inside the block."""
    folder = context.home / "prefect"
    folder.mkdir(parents=True, exist_ok=True)
    chosen = {name: value for name, value in settings.variables().items() if name.startswith("PREFECT_")}
    os.environ.update(DEFAULTS | (QUIET if quiet else {}) | {"PREFECT_HOME": str(folder)} | chosen)
    with ExitStack() as stack:
        url = context.prefect_api_url or stack.enter_context(own_server(context, port))
        os.environ["PREFECT_API_URL"] = url = url.rstrip("/")
        # Prefect reads the working folder's .env too, and only as UTF-8.
        with chdir(folder):
            _check(url)
        yield url


def _check(url: str) -> None:
    from prefect.client.orchestration import get_client

    own = logging.getLogger("firstrun")
    own.setLevel(logging.INFO)
    own.addHandler(_Printer())
    with get_client(sync_client=True) as client:
        if client.api_healthcheck():
            raise Unreachable(f"No Prefect server answers at {mask_url_passwords(url)}; check PREFECT_API_URL.")


class _Printer(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        output.progress(self.format(record))


@contextmanager
def own_server(context: Context, port: int = 0) -> Iterator[str]:
    """Every command of a home shares one server, and holds it up with a lock."""
    folder = context.home / "prefect"
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / USERS).open("a") as users:
        fcntl.flock(users, fcntl.LOCK_SH)
        with (folder / STARTING).open("a") as starting:
            fcntl.flock(starting, fcntl.LOCK_EX)
            if not (_alive(folder) and (folder / ADDRESS).exists()):
                _start(context, folder, port)
        yield (folder / ADDRESS).read_text("utf-8")


def _alive(folder: Path) -> bool:
    with (folder / ALIVE).open("a") as alive:
        try:
            fcntl.flock(alive, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
    return False


def _start(context: Context, folder: Path, port: int) -> None:
    output.progress("Starting Prefect.")
    deadline = time.monotonic() + START_SECONDS
    # The last server is either still ending, or still starting for a command that was killed.
    while _alive(folder) and time.monotonic() < deadline:
        if (folder / ADDRESS).exists():
            return
        time.sleep(0.1)
    (folder / ADDRESS).unlink(missing_ok=True)
    log = folder / "server.log"
    environ = context.environ | {name: value for name, value in os.environ.items() if name.startswith("PREFECT_")}
    environ["PREFECT_HOME"] = str(folder)
    environ["PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL"] = "WARNING"
    environ["PREFECT_SERVER_UI_STATIC_DIRECTORY"] = str(context.cache / "prefect-ui")
    command = [sys.executable, "-P", "-m", "firstrun.prefect_server", str(folder), str(port)]
    log.write_text("Starting.\n", "utf-8")  # On a full disk this fails, and says so, where the server could not.
    with log.open("ab") as file:
        server = subprocess.Popen(
            command, cwd=folder, env=environ, stdin=subprocess.DEVNULL, stdout=file, stderr=file, start_new_session=True
        )
    while not (folder / ADDRESS).exists():
        if server.poll() is not None or time.monotonic() > deadline:
            server.kill()
            if b"Address already in use" in log.read_bytes():
                raise FirstRunError(f"Port {port} is in use; give another with --port.")
            raise FirstRunError(f"Prefect's server did not start; see {log}. Its folder holds no record and can go.")
        time.sleep(0.05)
