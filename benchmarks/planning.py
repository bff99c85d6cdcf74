"""How long planning takes: a page of 5,000 lines, and a whole `firstrun plan` against `byexample --dry`.

python benchmarks/planning.py PAGE [BYEXAMPLE]
"""

import resource
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from models.route import Page, Route, Source
from pipelines.pages.origin import format_of
from pipelines.quickstart.planning.plan import plan

SAMPLES = 5


def plan_seconds(name: str, text: str) -> float:
    page = Page(target=name, path=name, format=format_of(name, text))
    started = time.process_time()
    plan(Route(pages=(page,), sources=(Source(path=name, text=text),)))
    return time.process_time() - started


def process_seconds(*command: str) -> float:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run(command, capture_output=True, check=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def main(page: str, byexample: str | None = None) -> None:
    for lines in (5_000, 500):
        dense = "".join(
            f"Run step {lines}-{n}:\n\n```sh\necho {n} > f{lines}-{n}.txt\n```\n" for n in range(lines // 5)
        )
        print(f"{lines:,} lines, a command in every five: {plan_seconds('dense.md', dense):.2f} CPU seconds")
    firstrun = str(Path(sys.executable).with_name("firstrun"))
    ours = median(process_seconds(firstrun, "plan", page) for _ in range(SAMPLES))
    print(f"firstrun plan: {ours:.2f} CPU seconds")
    if byexample:
        theirs = median(process_seconds(byexample, "--dry", "-l", "shell,python", page) for _ in range(SAMPLES))
        print(f"byexample --dry: {theirs:.2f} CPU seconds; ratio {ours / theirs:.1f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
