"""The probes that `bisect --package` needs on a real package, against log2 N + 3."""

import math
import tempfile
from pathlib import Path

from firstrun import settings
from flows.bisect import bisect
from flows.run import run_page
from models.config import RunOptions
from models.sandbox import SandboxOptions
from pipelines.quickstart.bisect.registry import Registry
from pipelines.sandbox.bench import open_bench

PACKAGE = "packaging"
PAGE = f"# Start\n\n```sh\npip install {PACKAGE}\npython -c 'from packaging.version import LegacyVersion'\n```\n"


def measure() -> dict[str, float]:
    with tempfile.TemporaryDirectory() as name:
        context, page = settings.context().model_copy(update={"home": Path(name, "home")}), Path(name, "page.md")
        page.write_text(PAGE)
        found = bisect(context, run_page(context, [str(page)], RunOptions(repair=False)).state.id, PACKAGE, print)
    if found.first_bad is None:
        raise SystemExit(found.reason)
    with open_bench(context, SandboxOptions(), local_page=True, say=print) as bench, bench.container() as container:
        releases = len(Registry(container).releases("pypi", PACKAGE))
    return {"ratio": len(found.probes) / (math.log2(releases) + 3), "probes": len(found.probes), "size": releases}
