"""The whole `firstrun run` of a page that installs and uses real packages, against its commands as one script."""

import tempfile
import time
from pathlib import Path
from statistics import median

from benchmarks.timing import FIRSTRUN, seconds
from firstrun import settings
from models.sandbox import SandboxOptions
from pipelines.sandbox.bench import open_bench

COMMANDS = """python -m venv .venv
source .venv/bin/activate
pip install mkdocs-material pandas matplotlib
mkdocs new site
cd site
python -c "import pandas; pandas.Series([1, 4, 9]).plot().figure.savefig('docs/plot.png')"
mkdocs build --strict"""
SAMPLES = 2


def measure() -> dict[str, float]:
    with tempfile.TemporaryDirectory() as name:
        passing, broken = Path(name, "passing.md"), Path(name, "broken.md")
        passing.write_text(f"# Build a site\n\n```sh\n{COMMANDS}\n```\n")
        broken.write_text(passing.read_text().replace("--strict", "--strict-mode"))
        rounds = [(_bare(), seconds(FIRSTRUN, passing), seconds(FIRSTRUN, broken, exit_code=1)) for _ in range(SAMPLES)]
    bare, passed, repaired = map(median, zip(*rounds, strict=True))
    return {"passing": passed / bare, "repaired": repaired / (2 * bare), "size": bare}


def _bare() -> float:
    with open_bench(settings.context(), SandboxOptions(), local_page=True, say=print) as bench:
        began = time.perf_counter()
        with bench.container() as container:
            if (done := container.run(["bash", "-ec", COMMANDS])).exit_code:
                raise SystemExit(done.output)
        return time.perf_counter() - began
