"""What one more step costs, against byexample on the same commands.

The start of a run varies by more than 200 steps take, so a step's cost is the slope from 200 steps to 2,000.
"""

import json
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.timing import FIRSTRUN, Spent, byexample, spent, tenfold

STEPS, ROUNDS = 200, 5


def measure() -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        pages = {count: Path(folder, f"{count}.md") for count in (STEPS, 10 * STEPS)}
        for count, page in pages.items():
            page.write_text("# Count\n\n" + "".join(f"```console\n$ echo {n}\n{n}\n```\n\n" for n in range(count)))
        rounds = [[run(*each) for run in (_firstrun, _byexample) for each in pages.items()] for _ in range(ROUNDS)]
    ours, theirs = ([_step_ms(*each[first : first + 2]) for each in rounds] for first in (0, 2))
    usual, larger = (sorted(each[index] for each in rounds)[ROUNDS // 2] for index in (0, 1))
    return {
        "ratio": median(ours) / median(theirs),
        "step_ms": median(ours),
        "step_ms_range": max(ours) - min(ours),
        "byexample_step_ms": median(theirs),
        "byexample_step_ms_range": max(theirs) - min(theirs),
        "size": STEPS,
        **tenfold(usual, larger),
    }


def _step_ms(usual: Spent, larger: Spent) -> float:
    return 1000 * (larger.seconds - usual.seconds) / (9 * STEPS)


def _firstrun(count: int, page: Path) -> Spent:
    done = spent(FIRSTRUN, "run", page, "--json")
    if json.loads(done.output)["steps_run"] != count:
        raise SystemExit(f"FirstRun did not run {count} steps:\n{done.output}")
    return done


def _byexample(count: int, page: Path) -> Spent:
    done = spent(byexample(), "-l", "shell", page)
    if f"Pass: {count} Fail: 0 Skip: 0" not in done.output:
        raise SystemExit(f"byexample did not run {count} steps:\n{done.output}")
    return done
