"""A first and a repeated audit, against `git log --no-renames --name-status` on the same history.

`python -m benchmarks.audit [REPOSITORY]`. With no repository, seeded histories of 10,000 and 100,000 commits are made.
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

from benchmarks.timing import FIRSTRUN, Spent, spent, tenfold

COMMITS, NEW_COMMITS, SAMPLES = 10_000, 5, 3
MODULES, PAGES, FUNCTIONS = 300, 60, 40
SPAN_SECONDS = 300_000_000


def measure(repository: Path | None = None, commits: int = COMMITS) -> dict[str, float]:
    """Each ratio is of medians, for the whole process with its children."""
    with tempfile.TemporaryDirectory() as name:
        folder, clone = Path(name), Path(name, "history.git")
        if repository:
            _git(folder, "clone", "--quiet", "--bare", "--shared", str(repository.resolve()), str(clone))
        else:
            _make(clone, commits)
        tip = _git(clone, "rev-parse", "HEAD")
        # A merge brings many commits, so go back only as far as it takes.
        steps = (f"{tip}~{n}" for n in range(1, NEW_COMMITS + 1))
        earlier = next(one for one in steps if int(_git(clone, "rev-list", "--count", f"{one}..")) >= NEW_COMMITS)
        logs, firsts, repeats = (list[Spent]() for _ in range(3))
        for n in range(SAMPLES):
            for revision, samples in ((earlier, firsts), (tip, repeats)):
                _git(clone, "update-ref", "HEAD", revision)
                samples.append(_audit(clone, folder / f"cache{n}"))
                logs.append(spent("git", "-C", clone, "log", "--no-renames", "--name-status", f"--output={os.devnull}"))
        log, first, repeat = (median(one.seconds for one in samples) for samples in (logs, firsts, repeats))
        usual = sorted(firsts)[SAMPLES // 2]
        figures = {"first_ratio": first / log, "repeat_ratio": repeat / log, "first_megabytes": usual.megabytes}
        if not repository:
            figures |= tenfold(usual, _audit(_make(folder / "longer.git", 10 * commits), folder / "cache"))
        return {"size": int(_git(clone, "rev-list", "--count", "HEAD")), **figures}


def _audit(clone: Path, cache: Path) -> Spent:
    # As of the last commit, so that an old clone too has recent names to look at.
    return spent("env", f"FIRSTRUN_CACHE={cache}", FIRSTRUN, "audit", clone, "--at", "HEAD", "--json")


def _make(clone: Path, commits: int) -> Path:
    _git(clone.parent, "init", "--quiet", "--bare", "--initial-branch=main", str(clone))
    _git(clone, "fast-import", "--quiet", stdin=b"".join(_history(commits)))
    _git(clone, "repack", "-adfq")
    return clone


def _git(folder: Path, *args: str, stdin: bytes = b"") -> str:
    done = subprocess.run(["git", *args], cwd=folder, input=stdin, stdout=subprocess.PIPE, check=True)
    return done.stdout.decode().strip()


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
        when = int(time.time()) - (commits - number) * SPAN_SECONDS // commits
        yield f"commit refs/heads/main\ncommitter {person} {when} +0000\ndata {len(subject)}\n{subject}\n".encode()
        yield from (f"M 100644 inline {path}\ndata {len(text)}\n{text}\n".encode() for path, text in files.items())


if __name__ == "__main__":
    print(json.dumps(measure(Path(sys.argv[1]) if sys.argv[1:] else None)))
