"""The site of 10,000 runs: its build against that of 1,000, its rebuild, and its run log in Chromium."""

import shutil
import statistics
import tempfile
import time
from datetime import timedelta
from pathlib import Path

from playwright.sync_api import sync_playwright

from firstrun import settings
from flows.loading import load_pending
from flows.run import run_page
from flows.site.build import build
from models.config import RunOptions
from models.context import Context
from pipelines.quickstart.run_folder import RunFolder

RUNS, PAGES = 10_000, 100
EXAMPLE = Path(__file__).parents[1] / "firstrun/examples/broken.md"
SEARCH = """() => {
    const box = document.querySelector("input"), began = performance.now();
    box.value = "page-7 importerror";
    box.dispatchEvent(new Event("input", { bubbles: true }));
    document.body.offsetHeight;
    return (performance.now() - began) / 1000;
}"""


def measure(runs: int = RUNS) -> dict[str, float]:
    """Every run is a copy of one real break, fix and proof. The lake is loaded before the clock starts."""
    with tempfile.TemporaryDirectory() as name:
        base = settings.context().model_copy(update={"home": Path(name, "real")})
        real = RunFolder(run_page(base, [str(EXAMPLE)], RunOptions()).folder)
        _build_seconds(base)  # the first chart starts a JavaScript engine
        small = _build_seconds(_home(base, real, runs // 10))
        large = _home(base, real, runs)
        first, again = _build_seconds(large), _build_seconds(large)
        figures = {"tenfold": first / small, "seconds": first, "rebuild_seconds": again, "size": runs}
        return figures | _log(large.home / "site/runs.html")


def _home(base: Context, real: RunFolder, runs: int) -> Context:
    context, state = base.model_copy(update={"home": base.home.with_name(str(runs))}), real.state
    for n in range(runs):
        folder = shutil.copytree(real.path, context.home / f"runs/{n:06}", ignore=shutil.ignore_patterns("spans.*"))
        started = state.started - timedelta(n // PAGES)
        own = {"id": folder.name, "target": f"https://example.com/page-{n % PAGES}", "started": started}
        (folder / "state.json").write_text(state.model_copy(update=own).model_dump_json())
        (folder / "route.json").unlink()
    load_pending(context)
    return context


def _build_seconds(context: Context) -> float:
    began = time.perf_counter()
    if problems := build(context, context.home / "site").problems:
        raise SystemExit(problems[0])
    return time.perf_counter() - began


def _log(file: Path) -> dict[str, float]:
    with sync_playwright() as playwright:
        page, opens, searches = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(), [], []
        for _ in range(5):
            began = time.perf_counter()
            page.goto(file.as_uri())
            opens.append(time.perf_counter() - began)
            searches.append(page.evaluate(SEARCH))
    return {"open_seconds": statistics.median(opens), "search_seconds": statistics.median(searches)}
