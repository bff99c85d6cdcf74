"""What the benchmarks time with, and against."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from firstrun import settings

FIRSTRUN = Path(sys.executable).with_name("firstrun")
BYEXAMPLE = "byexample==11.0.0"


def seconds(*command: object, exit_code: int = 0) -> float:
    """The wall time of a whole process, in a new home."""
    with tempfile.TemporaryDirectory() as home:
        began = time.perf_counter()
        environ = os.environ | {"FIRSTRUN_HOME": home}
        done = subprocess.run(list(map(str, command)), env=environ, cwd=home, capture_output=True, text=True)
        took = time.perf_counter() - began
    if done.returncode != exit_code:
        raise SystemExit(f"{command} ended with {done.returncode}:\n{done.stdout}{done.stderr}")
    return took


def byexample() -> Path:
    """The program, in an environment of its own."""
    folder, uv = settings.context().cache / "benchmarks" / BYEXAMPLE, [sys.executable, "-m", "uv"]
    if not (folder / "bin/byexample").exists():
        subprocess.run([*uv, "venv", "-q", "--clear", "--python", sys.executable, folder], check=True)
        subprocess.run([*uv, "pip", "install", "-q", "--compile-bytecode", "--python", folder, BYEXAMPLE], check=True)
    return folder / "bin/byexample"
