"""What one more step costs, against byexample on the same commands. Start-up is taken out of both."""

import tempfile
from pathlib import Path
from statistics import median

from benchmarks.timing import FIRSTRUN, byexample, seconds

STEPS, SAMPLES = 200, 3


def measure() -> dict[str, float]:
    with tempfile.TemporaryDirectory() as name:

        def timed(count: int, *command: object) -> float:
            page = Path(name, f"{count}.md")
            page.write_text("# Count\n\n" + "".join(f"```console\n$ echo {n}\n{n}\n```\n\n" for n in range(count)))
            return median(seconds(*command, page) for _ in range(SAMPLES))

        one, many, tenfold = (timed(count, FIRSTRUN, "run") for count in (1, STEPS, 10 * STEPS))
        theirs = timed(STEPS, byexample(), "-l", "shell") - timed(1, byexample(), "-l", "shell")
    per_step = {"step_ms": 1000 * (many - one) / (STEPS - 1), "byexample_step_ms": 1000 * theirs / (STEPS - 1)}
    return {"ratio": (many - one) / theirs, "tenfold": tenfold / many, "size": STEPS, **per_step}
