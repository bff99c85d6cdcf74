"""Ingest a million events, query their claims, and answer the stop hook on a 20 MB transcript."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from tests.transcripts import Claude, Codex, Transcript
from warehouse.query import select

SESSION_EVENTS, HOOK_MB, REPEATS = 10_000, 20, 5
QUERY = "SELECT kind, verdict, count(*) FROM agent_claims GROUP BY ALL"


class Spent(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    output: bytes


def measure(events: int = 1_000_000) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for n in range(events // SESSION_EVENTS):
            _session((Claude, Codex)[n % 2](f"s{n}"), SESSION_EVENTS, 5).save(folder / "logs" / f"{n}.jsonl")
        ingest = _firstrun(folder, "agents", "ingest", str(folder / "logs"))
        [(loaded,)] = select(folder / "home/lake", "SELECT count(*) FROM agent_events")[1]
        queries = [_firstrun(folder, "sql", "--json", QUERY) for _ in range(REPEATS)]
        megabytes = sum(path.stat().st_size for path in (folder / "logs").iterdir()) / 1e6
        figures = {"size": loaded, "input_megabytes": megabytes, "ingest_megabytes": ingest.megabytes}
        figures |= {"query_seconds": statistics.median(_query_seconds(folder) for _ in range(REPEATS))}
        return figures | _times("ingest", [ingest]) | _times("sql_command", queries) | _hook(folder)


def _session(agent: Transcript, events: int, output_lines: int) -> Transcript:
    while len(agent.records) < events:
        n = len(agent.records)
        agent.ask(f"Mend case {n}.").run(f"sed -n '1,{n}p' src/m{n}.py", f"    total += weights[{n}]\n" * output_lines)
        agent.run(f"rg -n case_{n} src | head", f"src/m{n}.py:3:def case_{n}():").edit(f"src/m{n}.py")
        agent.run("pytest -q 2>&1 | tail -5", f"{n} passed in 1.2s").say(f"I edited src/m{n}.py. All {n} tests pass.")
    return agent


def _hook(folder: Path) -> dict[str, float]:
    """The claim has no evidence anywhere, so every step is searched."""
    agent = _session(Claude("long"), 10_000, 700).ask("Finish.").say("I edited RESUME.md, and the tests pass.")
    path = agent.save(folder / "long.jsonl")
    event = json.dumps({"transcript_path": str(path), "stop_hook_active": False}).encode()
    runs = [_firstrun(folder, "agents", "hook", stdin=event) for _ in range(REPEATS)]
    if path.stat().st_size < HOOK_MB * 1e6 or any(b"RESUME.md" not in run.output for run in runs):
        raise AssertionError("The hook did not read a whole transcript of the stated size.")
    return {"hook_megabytes": path.stat().st_size / 1e6} | _times("hook", runs)


def _query_seconds(folder: Path) -> float:
    began = time.perf_counter()
    select(folder / "home/lake", QUERY)
    return time.perf_counter() - began


def _times(name: str, runs: list[Spent]) -> dict[str, float]:
    return {f"{name}_{key}": statistics.median(getattr(run, key) for run in runs) for key in ("seconds", "cpu_seconds")}


def _firstrun(folder: Path, *arguments: str, stdin: bytes = b"") -> Spent:
    argv, env = [Path(sys.executable).with_name("firstrun"), *arguments], {"FIRSTRUN_HOME": str(folder / "home")}
    began = time.perf_counter()
    with subprocess.Popen(argv, env=env, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdin and process.stdout
        process.stdin.write(stdin)
        process.stdin.close()
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise AssertionError(f"firstrun {arguments[0]} failed.")
    return Spent(time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output)


if __name__ == "__main__":
    print(measure(*map(int, sys.argv[1:])))
