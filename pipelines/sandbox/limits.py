"""Notice when a container meets one of its limits."""

import re
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from models.errors import NoVerdict, SandboxFailed
from models.sandbox import SandboxOptions
from pipelines.sandbox.engines.box import Box

# Both layouts of cgroups. Bash reads them itself, as there may be no room for another process.
EVENTS = """cd /sys/fs/cgroup; for file in memory.events memory/memory.oom_control pids.events pids/pids.events; do
[[ -r $file ]] && while read -r line; do echo "${file##*/} $line"; done <"$file"; done; echo read"""
# The share of its time that the engine may spend on measuring a disk.
MEASURING = 1 / 30
PAUSE_SECONDS = 3.0


class Limits:
    """No engine can cap a container's disk on a common file system, so it is measured, and stopped when over."""

    def __init__(self, box: Box, options: SandboxOptions) -> None:
        self._boxes = [box]
        """The container and its sidecars."""
        self._options, self._started = options, time.monotonic()
        self._full = False
        self._seen: dict[str, int] = {}

    @contextmanager
    def watched(self) -> Iterator[None]:
        over = threading.Event()
        threading.Thread(target=self._watch, args=(over.wait,), daemon=True).start()
        try:
            yield
        except SandboxFailed as error:
            if reason := self._stopped():
                raise NoVerdict(reason) from error
            raise
        finally:
            over.set()

    @contextmanager
    def counting(self, sidecar: Box) -> Iterator[None]:
        self._boxes.append(sidecar)
        try:
            yield
        finally:
            self._boxes.remove(sidecar)

    def hit(self) -> str | None:
        """The limit that was met since the last call."""
        self._measure()
        if reason := self._stopped():
            return reason
        events = self._boxes[0].run(["bash", "-c", EVENTS], timeout=30).output
        memory, processes = self._rose(events, r"memory\S+ oom_kill"), self._rose(events, r"pids\S+ max")
        if memory:
            return f"The container ran out of its {self._options.memory_mb:,} MB of memory."
        return f"The container met its limit of {self._options.processes:,} processes." if processes else None

    def _rose(self, events: str, counter: str) -> bool:
        before = self._seen.get(counter, 0)
        self._seen[counter] = max([before, *map(int, re.findall(rf"{counter} (\d+)", events))])
        return self._seen[counter] > before

    def _stopped(self) -> str | None:
        if self._full:
            return f"The container filled its {self._options.disk_mb:,} MB of disk."
        if time.monotonic() - self._started >= self._options.seconds - 1:
            return f"The container met its time limit of {self._options.seconds:,} seconds."
        return None

    def _watch(self, ended: Callable[[float], bool]) -> None:
        pause = PAUSE_SECONDS
        while not self._full and not ended(pause):
            began = time.monotonic()
            self._measure()
            pause = min(30, max(PAUSE_SECONDS, (time.monotonic() - began) / MEASURING))

    def _measure(self) -> None:
        written = 0
        for box in tuple(self._boxes):
            with suppress(SandboxFailed):
                written += box.written()
        if written >= self._options.disk_mb * 2**20:
            self._full = True
            for box in reversed(self._boxes):
                box.kill()
