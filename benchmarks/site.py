"""10,000 runs against 1,000: their load and their site. Then that site's rebuild, and its run log in Chromium."""

import shutil
import statistics
import tempfile
import time
from datetime import timedelta
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.timing import FIRSTRUN, Spent, spent, tenfold
from firstrun import settings
from flows.run import run_page
from models.config import RunOptions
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
    """Every run is a copy of one real break, fix and proof. Each figure is of a whole command."""
    with tempfile.TemporaryDirectory() as name:
        base = settings.context().model_copy(update={"home": Path(name, "real")})
        real = RunFolder(run_page(base, [str(EXAMPLE)], RunOptions()).folder)
        small, large = (_home(Path(name, str(count)), real, count) for count in (runs // 10, runs))
        loads = [spent(FIRSTRUN, "sql", "SELECT count(*) FROM runs", home=home) for home in (small, large)]
        usual, first, again = _build(small), _build(large), _build(large)
        figures = {f"load_{key}": value for key, value in tenfold(*loads).items()} | tenfold(usual, first)
        figures |= {"seconds": first.seconds, "megabytes": first.megabytes, "rebuild_seconds": again.seconds}
        return figures | {"size": runs, "load_seconds": loads[1].seconds} | _log(large / "site/runs.html")


def _home(home: Path, real: RunFolder, runs: int) -> Path:
    state = real.state
    for n in range(runs):
        left_out = shutil.ignore_patterns("spans.*", "route.json")
        folder = shutil.copytree(real.path, home / f"runs/{n:06}", ignore=left_out)
        started = state.started - timedelta(n // PAGES)
        own = {"id": folder.name, "target": f"https://example.com/page-{n % PAGES}", "started": started}
        (folder / "state.json").write_text(state.model_copy(update=own).model_dump_json())
    return home


def _build(home: Path) -> Spent:
    built = spent(FIRSTRUN, "site", "--out", home / "site", home=home)
    if len(list(home.glob("site/runs/*.html"))) != len(list(home.glob("runs/*"))):
        raise SystemExit(f"The site lacks some runs: {built.output}")
    return built


def _log(file: Path) -> dict[str, float]:
    with sync_playwright() as playwright:
        page, opens, searches = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(), [], []
        for _ in range(5):
            began = time.perf_counter()
            page.goto(file.as_uri())
            opens.append(time.perf_counter() - began)
            searches.append(page.evaluate(SEARCH))
    return {"open_seconds": statistics.median(opens), "search_seconds": statistics.median(searches)}
