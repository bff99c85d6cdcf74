"""Lanes on a Dask cluster. A page goes out as text, and its evidence comes back as bytes."""

import dataclasses
import secrets
import threading
import time
from concurrent.futures import CancelledError
from pathlib import Path, PurePosixPath

import distributed

from flows.batches.lane import Order, Processes, Progress, Reply
from models.context import Context
from models.errors import BadInput, FirstRunError, Unreachable
from pipelines import evidence
from pipelines.targets import REMOTE

CONNECT_SECONDS, WORKER_SECONDS = 10, 60
LOST = Reply(error="The Dask worker was lost.", exit_code=4, lost=True)
HANDED_OUT = "firstrun_runs"

Files = dict[str, bytes]


class Cluster:
    remote = True

    def __init__(self, context: Context, address: str) -> None:
        self._context = context
        self._stopped = threading.Event()
        try:
            self._client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except ValueError:
            raise BadInput(f"--dask takes a scheduler's address, such as tcp://HOST:8786, not {address!r}.") from None
        except OSError:
            raise Unreachable(f"No Dask scheduler answers at {address}.") from None

    def run(self, order: Order, progress: Progress) -> Reply:
        try:
            reply, files = self._send(self._with_text(order), progress)
        except FirstRunError as error:
            return Reply(error=str(error), exit_code=error.exit_code)
        except (distributed.KilledWorker, CancelledError, OSError):
            return LOST
        # The state goes last: a folder that has it is whole.
        for name in sorted(files, key=lambda name: name == "state.json"):
            evidence.write(_inside(self._context.home / "runs" / order.run_id, name), files[name])
        return reply

    def stop(self) -> None:
        self._stopped.set()

    def close(self) -> None:
        self._client.close()

    def _with_text(self, order: Order) -> Order:
        from pipelines.pages.load import load_route

        if REMOTE.match(order.target):
            return order
        return dataclasses.replace(order, route=load_route(self._context, [order.target]))

    def _send(self, order: Order, progress: Progress) -> tuple[Reply, Files]:
        """A run that an earlier, killed batch handed out goes on where it is, or is lost."""
        holder = self._client.get_metadata([HANDED_OUT, order.run_id], None)
        if holder and holder not in self._client.nthreads():
            return LOST, {}
        self._wait_for_a_worker()
        progress("on the cluster")
        future = self._client.submit(
            _on_worker,
            order,
            key=f"firstrun-{order.run_id}-{secrets.token_hex(4)}",
            workers=[holder] if holder else None,
        )
        while not self._stopped.is_set():
            try:
                answer: tuple[Reply, Files] = future.result(timeout=1)
            except TimeoutError:
                workers = self._client.nthreads()
                holder = self._client.get_metadata([HANDED_OUT, order.run_id], None)
                if holder and holder not in workers:
                    future.cancel()
                    break
                self._wait_for_a_worker()
            else:
                return answer
        return LOST, {}

    def _wait_for_a_worker(self) -> None:
        deadline = time.monotonic() + WORKER_SECONDS
        while not self._client.nthreads() and not self._stopped.wait(0.5):
            if time.monotonic() > deadline:
                raise FirstRunError(f"The Dask cluster has had no worker for {WORKER_SECONDS} s; start one.")


def _on_worker(order: Order) -> tuple[Reply, Files]:
    # Dask hands a dead worker's task to another, which would spend the same allowance again.
    client, here = distributed.get_client(), distributed.get_worker().address
    if client.get_metadata([HANDED_OUT, order.run_id], here) != here:
        return LOST, {}
    client.set_metadata([HANDED_OUT, order.run_id], here)
    reply = Processes(None).run(order, lambda _: None)
    if reply.folder is None:
        return dataclasses.replace(reply, lost=True), {}
    folder = Path(reply.folder)
    paths = (path for path in folder.rglob("[!.]*") if path.is_file())
    return reply, {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def _inside(folder: Path, name: str) -> Path:
    if PurePosixPath(name).is_absolute() or ".." in PurePosixPath(name).parts:
        raise FirstRunError(f"A Dask worker sent a file named {name!r}, which is outside the run's folder.")
    return folder / name
