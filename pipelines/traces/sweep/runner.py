"""Run scenarios, each in a process of its own that has no key, no settings and no way out."""

import json
import os
import re
import signal
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from models.errors import NoVerdict
from models.sweep import Scenario
from pipelines.traces.sweep import program
from pipelines.traces.sweep.catalog import Library
from pipelines.traces.sweep.environment import Environment

FORKER = Path(__file__).with_name("forker.py")
IMPORT = re.compile(r"(?m)^(?:from|import) .*")


@dataclass(frozen=True)
class Seen:
    """What one process saw."""

    exception: str | None = None
    requests: list[dict[str, Any]] = field(default_factory=list)
    received: list[Any] = field(default_factory=list)
    aside: list[Any] = field(default_factory=list)
    spans: list[dict[str, Any]] = field(default_factory=list)
    crash: str | None = None
    refused: tuple[str, ...] = ()
    """The addresses that it was kept from."""


class Runner:
    def __init__(self, process: "subprocess.Popen[str]", folder: Path, library: Library) -> None:
        self._process, self._folder, self._library = process, folder, library

    def untraced(self, scenarios: Sequence[Scenario]) -> list[Seen]:
        """Call it before `traced`, so that these processes have not even imported the library."""
        return self._run([program.source(scenario, None, (), report=True) for scenario in scenarios])

    def traced(self, scenarios: Sequence[Scenario]) -> list[Seen]:
        return self._run([program.source(each, self._library.setup[each.api], (), report=True) for each in scenarios])

    def _run(self, programs: list[str]) -> list[Seen]:
        folders = [Path(tempfile.mkdtemp(dir=self._folder)) for _ in programs]
        for folder, text in zip(folders, programs, strict=True):
            (folder / "repro.py").write_text(text, "utf-8")
        imports = list(dict.fromkeys(IMPORT.findall("\n".join(programs))))
        assert self._process.stdin and self._process.stdout
        with suppress(BrokenPipeError):
            print(
                json.dumps({"imports": imports, "folders": list(map(str, folders))}),
                file=self._process.stdin,
                flush=True,
            )
        if not self._process.stdout.readline():
            raise NoVerdict(f"The library's Python stopped ({_last_line(self._folder)}); try again with --fresh.")
        return [_seen(folder) for folder in folders]


@contextmanager
def running(environment: Environment, library: Library) -> Iterator[Runner]:
    with tempfile.TemporaryDirectory(prefix="firstrun-sweep-") as name, Path(name, "log").open("w") as log:
        # The clients never speak TLS here, and reading the certificates would be most of what a scenario costs.
        environ = {"HOME": name, "TMPDIR": name, "PATH": os.defpath, "LANG": "C.UTF-8", "SSL_CERT_DIR": name}
        pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": log, "text": True}
        command = [str(environment.python), "-I", str(FORKER)]
        with subprocess.Popen(command, env=environ, cwd=name, start_new_session=True, **pipes) as process:
            try:
                yield Runner(process, Path(name), library)
            except BaseException:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
                raise


def _seen(folder: Path) -> Seen:
    kept_from = folder / "refused"
    refused = tuple(dict.fromkeys(kept_from.read_text("utf-8").splitlines())) if kept_from.exists() else ()
    try:
        return Seen(**json.loads((folder / "seen.json").read_bytes()), refused=refused)
    except (FileNotFoundError, ValueError):
        return Seen(crash=_last_line(folder), refused=refused)


def _last_line(folder: Path) -> str:
    lines = (folder / "log").read_text("utf-8", "replace").strip().splitlines()
    return lines[-1][:300] if lines else "it was killed, or ran out of time"
