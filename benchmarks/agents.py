"""Ingest a million events, query their claims, and answer the stop hook on a 20 MB transcript."""

import json
import statistics
import tempfile
from pathlib import Path

from benchmarks.timing import FIRSTRUN, Spent, clocked, spent
from tests.transcripts import Claude, Codex, Transcript
from warehouse.query import select

EVENTS, SESSION_EVENTS, HOOK_MB, REPEATS = 1_000_000, 10_000, 20, 5
QUERY = "SELECT kind, verdict, count(*) FROM agent_claims GROUP BY ALL"


def measure(events: int = EVENTS) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as name:
        folder, home = Path(name), Path(name, "home")
        for n in range(events // SESSION_EVENTS):
            _session((Claude, Codex)[n % 2](f"s{n}"), SESSION_EVENTS, 5).save(folder / "logs" / f"{n}.jsonl")
        ingest = spent(FIRSTRUN, "agents", "ingest", folder / "logs", home=home)
        [(loaded,)] = select(home / "lake", "SELECT count(*) FROM agent_events")[1]
        queries = [spent(FIRSTRUN, "sql", "--json", QUERY, home=home) for _ in range(REPEATS)]
        megabytes = sum(path.stat().st_size for path in (folder / "logs").iterdir()) / 1e6
        figures = {"size": loaded, "input_megabytes": megabytes, "ingest_megabytes": ingest.megabytes}
        figures["query_seconds"] = statistics.median(
            clocked(lambda: select(home / "lake", QUERY)) for _ in range(REPEATS)
        )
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
    event = json.dumps({"transcript_path": str(path), "stop_hook_active": False})
    runs = [spent(FIRSTRUN, "agents", "hook", home=folder / "home", stdin=event) for _ in range(REPEATS)]
    if path.stat().st_size < HOOK_MB * 1e6 or any("RESUME.md" not in run.output for run in runs):
        raise AssertionError("The hook did not read a whole transcript of the stated size.")
    return {"hook_megabytes": path.stat().st_size / 1e6} | _times("hook", runs)


def _times(name: str, runs: list[Spent]) -> dict[str, float]:
    return {f"{name}_{key}": statistics.median(getattr(run, key) for run in runs) for key in ("seconds", "cpu_seconds")}
