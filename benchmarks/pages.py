"""A batch of 50 trivial pages against one of 5. Each side is the whole command, in real containers."""

import tempfile
from pathlib import Path

from benchmarks.timing import FIRSTRUN, Spent, spent, tenfold
from firstrun import settings
from firstrun.prefect_api import own_server

PAGES = 5


def measure() -> dict[str, float]:
    usual, larger = batch(PAGES, "echo done"), batch(10 * PAGES, "echo done")
    page_seconds = (larger.seconds - usual.seconds) / (9 * PAGES)
    return tenfold(usual, larger) | {"size": PAGES, "page_seconds": page_seconds, "megabytes": larger.megabytes}


def batch(pages: int, step: str, lanes: int = 3) -> Spent:
    """Pages of one step, in a new home. Prefect's server is already up, as under `firstrun serve`."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        home, targets = Path(name, "home"), Path(name, "list.txt")
        for n in range(pages):
            Path(name, f"{n}.md").write_text(f"# Page {n}\n\n```sh\n{step}\n```\n")
        targets.write_text("".join(f"{n}.md\n" for n in range(pages)))
        with own_server(settings.context().model_copy(update={"home": home})):
            return spent(FIRSTRUN, "run", "--targets", targets, "--lanes", lanes, home=home)
