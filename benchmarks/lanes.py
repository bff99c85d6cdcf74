"""Three lanes against one, on pages that mostly wait. Each side is the whole command, in real containers."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from firstrun import settings
from firstrun.prefect_api import own_server

PAGES, WAIT_SECONDS = 3, 60


def measure() -> dict[str, float]:
    """`ratio` is one lane's time over three lanes'. Prefect's server is already up, as under `firstrun serve`."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for n in range(PAGES):
            (folder / f"{n}.md").write_text(f"# Wait\n\n```sh\nsleep {WAIT_SECONDS}\n```\n")
        (folder / "list.txt").write_text("".join(f"{n}.md\n" for n in range(PAGES)))
        with own_server(settings.context().model_copy(update={"home": folder / "home"})):
            three, one = _seconds(folder, 3), _seconds(folder, 1)
    return {"ratio": one / three, "size": PAGES, "one_lane_seconds": one, "three_lanes_seconds": three}


def _seconds(folder: Path, lanes: int) -> float:
    command = [sys.executable, "-m", "firstrun", "run", "--targets", "list.txt", "--lanes", str(lanes)]
    environ = os.environ | {"FIRSTRUN_HOME": str(folder / "home"), "PREFECT_API_URL": ""}
    began = time.perf_counter()
    subprocess.run(command, cwd=folder, env=environ, check=True, capture_output=True)
    return time.perf_counter() - began


if __name__ == "__main__":
    print(measure())
