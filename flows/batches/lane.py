"""A page runs in a process of its own, so that it can be interrupted and its crash takes no other page along."""

import json
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from filelock import FileLock

from models.config import Labels, RunOptions
from models.context import Context
from models.errors import FirstRunError
from models.route import Route

Progress = Callable[[str], None]


@dataclass(frozen=True)
class Order:
    target: str
    run_id: str
    options: RunOptions
    labels: Labels
    named: bool = True
    route: Route | None = None
    """The pages' text, for a machine that does not have the files."""


@dataclass(frozen=True)
class Reply:
    folder: str | None = None
    error: str | None = None
    exit_code: int = 0
    lost: bool = False
    """The worker went away, and nobody knows what the run spent."""


class Processes:
    """With no context, each process reads its own machine's settings."""

    remote = False

    def __init__(self, context: Context | None) -> None:
        self._context = context
        self._leashes: set[IO[bytes]] = set()
        self._stopped = False
        self._lock = threading.Lock()

    def run(self, order: Order, progress: Progress) -> Reply:
        # -P keeps a user's models.py in the working folder from hiding ours.
        command = [sys.executable, "-P", "-m", "firstrun.lane"]
        environ = self._context.environ if self._context else None
        pipe, reply = subprocess.PIPE, None
        with subprocess.Popen(command, stdin=pipe, stdout=pipe, env=environ, start_new_session=True) as process:
            assert process.stdin and process.stdout
            with self._lock, suppress(BrokenPipeError):
                if self._stopped:
                    process.kill()
                # Keys go through the pipe, where no other process can read them.
                process.stdin.write(pickle.dumps((self._context, order)))
                process.stdin.flush()
                self._leashes.add(process.stdin)
            for line in process.stdout:
                if isinstance(message := json.loads(line), str):
                    progress(message)
                else:
                    reply = Reply(**message)
            with self._lock:
                self._leashes.discard(process.stdin)
        return reply or Reply(error=f"The page's process ended with status {process.returncode}.", exit_code=4)

    def stop(self) -> None:
        """A lane whose input closes removes its containers and ends. The same happens if this process is killed."""
        with self._lock:
            self._stopped = True
            for leash in self._leashes:
                leash.close()


def work(context: Context, order: Order, progress: Progress) -> Reply:
    """What the lane's process does."""
    from flows.run import run_page

    folder = context.home / "runs" / order.run_id
    lock = Path(f"{context.home}/batches/.lanes/{order.run_id}")
    lock.parent.mkdir(parents=True, exist_ok=True)
    try:
        # The lane of a killed batch may still be clearing up this run.
        with FileLock(lock):
            run_page(
                context,
                [order.target],
                order.options,
                labels=order.labels,
                fresh=True,
                run_id=order.run_id,
                progress=progress,
                named=order.named,
                route=order.route,
            )
    except FirstRunError as error:
        return Reply(str(folder), str(error), error.exit_code)
    finally:
        lock.unlink(missing_ok=True)
    return Reply(str(folder))
