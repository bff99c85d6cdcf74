"""What the benchmarks time with, and against."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from firstrun import settings

FIRSTRUN = Path(sys.executable).with_name("firstrun")
METER = Path(__file__).with_name("meter.py")
BYEXAMPLE = "byexample==11.0.0"


class Spent(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    """The peak resident memory of the command, or of its largest child."""
    output: str


def spent(*command: object, home: Path | None = None, stdin: str = "", exit_code: int = 0) -> Spent:
    """What a whole process takes. It works in an empty folder, which is also its home unless `home` is given."""
    with tempfile.TemporaryDirectory() as folder, tempfile.NamedTemporaryFile("r") as figures:
        metered = [sys.executable, "-IS", str(METER), figures.name, *map(str, command)]
        environ = os.environ | {"FIRSTRUN_HOME": str(home or folder), "PREFECT_API_URL": ""}
        done = subprocess.run(metered, env=environ, cwd=folder, input=stdin, capture_output=True, text=True)
        if done.returncode != exit_code:
            raise SystemExit(f"{command} ended with {done.returncode}:\n{done.stdout}{done.stderr}")
        wall, cpu, megabytes = map(float, figures.read().split())
    return Spent(wall, cpu, megabytes, done.stdout)


def seconds(*command: object, exit_code: int = 0) -> float:
    """The wall time of a whole process, in a new home."""
    return spent(*command, exit_code=exit_code).seconds


def tenfold(usual: Spent, larger: Spent) -> dict[str, float]:
    """How time and memory grow from the usual input to one of ten times its size."""
    return {"tenfold": larger.seconds / usual.seconds, "tenfold_memory": larger.megabytes / usual.megabytes}


def clocked(work: Callable[[], object]) -> float:
    """The wall time of a call in this process."""
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def byexample() -> Path:
    """The program, in an environment of its own."""
    folder, uv = settings.context().cache / "benchmarks" / BYEXAMPLE, [sys.executable, "-m", "uv"]
    if not (folder / "bin/byexample").exists():
        subprocess.run([*uv, "venv", "-q", "--clear", "--python", sys.executable, folder], check=True)
        subprocess.run([*uv, "pip", "install", "-q", "--compile-bytecode", "--python", folder, BYEXAMPLE], check=True)
    return folder / "bin/byexample"
