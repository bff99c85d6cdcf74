"""A first and a repeated audit, against `git log --no-renames --name-status` on the same history.

`python -m benchmarks.audit [REPOSITORY]`. With no repository, a seeded history of 10,000 commits is made.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import NamedTuple

NEW_COMMITS, SAMPLES = 5, 3
MODULES, PAGES, FUNCTIONS = 300, 60, 40


class Sample(NamedTuple):
    wall: float
    cpu: float
    megabytes: float


def measure(repository: Path | None = None, commits: int = 10_000) -> dict[str, float]:
    """Each ratio is of medians, for the whole process with its children."""
    with tempfile.TemporaryDirectory() as name:
        folder, clone = Path(name), Path(name, "history.git")
        if repository:
            _git(folder, "clone", "--quiet", "--bare", "--shared", str(repository.resolve()), str(clone))
        else:
            _git(folder, "init", "--quiet", "--bare", "--initial-branch=main", str(clone))
            _git(clone, "fast-import", "--quiet", stdin=b"".join(_history(commits)))
            _git(clone, "repack", "-adfq")
        tip, firstrun = _git(clone, "rev-parse", "HEAD"), str(Path(sys.executable).with_name("firstrun"))
        logs, firsts, repeats = (list[Sample]() for _ in range(3))
        for n in range(SAMPLES):
            env = {
                "PATH": os.environ["PATH"],
                "FIRSTRUN_HOME": f"{folder}/home",
                "FIRSTRUN_CACHE": f"{folder}/cache{n}",
            }
            for revision, samples in ((f"{tip}~{NEW_COMMITS}", firsts), (tip, repeats)):
                _git(clone, "update-ref", "HEAD", revision)
                samples.append(_timed([firstrun, "audit", str(clone), "--json"], env, folder))
                logs.append(_timed(["git", "log", "--no-renames", "--name-status"], env, clone))
        log, first, repeat = (Sample(*map(median, zip(*samples, strict=True))) for samples in (logs, firsts, repeats))
        return {
            "commits": int(_git(clone, "rev-list", "--count", "HEAD")),
            "git_log_cpu_seconds": round(log.cpu, 2),
            "first_ratio": round(first.wall / log.wall, 1),
            "first_cpu_ratio": round(first.cpu / log.cpu, 1),
            "repeat_ratio": round(repeat.wall / log.wall, 1),
            "repeat_cpu_ratio": round(repeat.cpu / log.cpu, 1),
            "first_megabytes": round(first.megabytes),
        }


def _git(folder: Path, *args: str, stdin: bytes = b"") -> str:
    return (
        subprocess.run(["git", *args], cwd=folder, input=stdin, stdout=subprocess.PIPE, check=True)
        .stdout.decode()
        .strip()
    )


def _timed(argv: list[str], env: dict[str, str], folder: Path) -> Sample:
    started = time.perf_counter()
    process = subprocess.Popen(argv, env=env, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, argv)
    return Sample(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def _history(commits: int) -> Iterator[bytes]:
    """Each commit edits a few modules and their tests. Some rename a function, and some write a page."""
    chance = random.Random(0)
    modules = [[(f"load_{m}_part_{n}", 0) for n in range(FUNCTIONS)] for m in range(MODULES)]
    for number in range(commits):
        files = {}
        for m in chance.sample(range(MODULES), chance.randint(1, 3)):
            n = chance.randrange(FUNCTIONS)
            modules[m][n] = (f"load_{m}_part_{number}" if chance.random() < 0.05 else modules[m][n][0], number)
            functions = (
                f'def {name}(path):\n    """Load it."""\n    return read(path, {k})\n\n\n' for name, k in modules[m]
            )
            files[f"acme/area{m % 20}/module{m}.py"] = "".join(functions)
            files[f"tests/area{m % 20}/test_module{m}.py"] = f"def test_it():\n    assert load({number})\n"
            if m < PAGES and chance.random() < 0.3:
                files[f"docs/topic{m}.md"] = "".join(f"Call `{name}()` to load it.\n\n" for name, _ in modules[m])
        person, subject = f"Author {number % 25} <author{number % 25}@example.com>", f"feat: change {number}"
        when = int(time.time()) - (commits - number) * 30_000
        yield f"commit refs/heads/main\ncommitter {person} {when} +0000\ndata {len(subject)}\n{subject}\n".encode()
        yield from (f"M 100644 inline {path}\ndata {len(text)}\n{text}\n".encode() for path, text in files.items())


if __name__ == "__main__":
    print(json.dumps(measure(Path(sys.argv[1]) if sys.argv[1:] else None)))
