"""How long planning takes: a whole `firstrun plan` against `byexample --dry`, and pages of growing length."""

import os
import subprocess
import tempfile
import tracemalloc
from functools import partial
from importlib.metadata import metadata
from itertools import count
from pathlib import Path
from statistics import median

from benchmarks.timing import FIRSTRUN, byexample, clocked, seconds
from models.route import Page, Route, Source
from pipelines.quickstart.planning.plan import plan

LINES, SAMPLES = 5_000, 7
STEP_LINES = 5
# No two steps are alike, so no page finds its commands in a cache.
_numbers = count()


def measure() -> dict[str, float]:
    rounds = ([clocked(partial(plan, _route(lines))) for lines in (LINES // 10, LINES)] for _ in range(SAMPLES))
    short, long = map(median, zip(*rounds, strict=True))
    return {
        "ratio": _against_byexample(),
        "seconds": long,
        "tenfold": long / short,
        "tenfold_memory": _peak_bytes(LINES) / _peak_bytes(LINES // 10),
        "size": LINES,
    }


def _against_byexample() -> float:
    """The real page is the README of typer, as installed."""
    with tempfile.TemporaryDirectory() as name:
        page = Path(name, "README.md")
        page.write_text(metadata("typer")["Description"], "utf-8")
        commands = ((FIRSTRUN, "plan", page), (byexample(), "--dry", "-l", "shell,python", page))
        # byexample is installed with its bytecode, and a checkout gets its own only where Python may write it.
        subprocess.run(commands[0], env=os.environ | {"PYTHONDONTWRITEBYTECODE": ""}, capture_output=True, check=True)
        ours, theirs = map(median, zip(*([seconds(*each) for each in commands] for _ in range(SAMPLES)), strict=True))
    return ours / theirs


def _route(lines: int) -> Route:
    numbers = (next(_numbers) for _ in range(lines // STEP_LINES))
    text = "".join(f"Run step {n}:\n\n```sh\necho {n} > f{n}.txt\n```\n" for n in numbers)
    return Route(pages=(Page(target="a.md", path="a.md", format="md"),), sources=(Source(path="a.md", text=text),))


def _peak_bytes(lines: int) -> int:
    route = _route(lines)
    tracemalloc.start()
    plan(route)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak
