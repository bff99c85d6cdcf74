"""How long planning takes: a page of 5,000 lines, and a whole `firstrun plan` against `byexample --dry`."""

import tempfile
import time
from importlib.metadata import metadata
from pathlib import Path
from statistics import median

from benchmarks.timing import FIRSTRUN, byexample, seconds
from models.route import Page, Route, Source
from pipelines.quickstart.planning.plan import plan

LINES, SAMPLES = 5_000, 7


def measure() -> dict[str, float]:
    """The real page is the README of typer, as installed."""
    with tempfile.TemporaryDirectory() as name:
        page = Path(name, "README.md")
        page.write_text(metadata("typer")["Description"], "utf-8")
        commands = ((FIRSTRUN, "plan", page), (byexample(), "--dry", "-l", "shell,python", page))
        ours, theirs = map(median, zip(*([seconds(*each) for each in commands] for _ in range(SAMPLES)), strict=True))
    _, short, long = (_plan_seconds(lines) for lines in (5, LINES // 10, LINES))
    return {"ratio": ours / theirs, "seconds": long, "tenfold": long / short, "size": LINES}


def _plan_seconds(lines: int) -> float:
    text = "".join(f"Run step {lines}-{n}:\n\n```sh\necho {n} > f{lines}-{n}.txt\n```\n" for n in range(lines // 5))
    route = Route(pages=(Page(target="a.md", path="a.md", format="md"),), sources=(Source(path="a.md", text=text),))
    began = time.perf_counter()
    plan(route)
    return time.perf_counter() - began
