"""`python -m benchmarks NAME...` measures those (`all` for every one). With or without names, it prints the report."""

import importlib
import json
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.basis import basis

GOALS = tomllib.loads(Path(__file__).with_name("goals.toml").read_text())
RESULTS = Path(__file__).with_name("results.json")
STALE = "stale basis: measure again"


def report(results: dict[str, Any]) -> Iterator[str]:
    yield "| Work | Against | Goal | Measured |\n|---|---|---|---|"
    for name, goal in GOALS.items():
        stored = results.get(name)
        for figure in goal["figures"]:
            wanted = f"at most {figure['at_most']}" if "at_most" in figure else f"at least {figure['at_least']}"
            if stored is None or figure["key"] not in stored["figures"]:
                measured = "not measured"
            elif stored["basis"] != basis(name, goal["sources"]):
                measured = STALE
            else:
                value = stored["figures"][figure["key"]]
                met = figure.get("at_least", 0) <= value <= figure.get("at_most", float("inf"))
                measured = f"{value:.3g}{'' if met else ', **not met**'}"
            yield f"| {figure['work']} | {figure['against']} | {wanted} | {measured} |"


def _stored() -> dict[str, Any]:
    return dict(json.loads(RESULTS.read_text())) if RESULTS.exists() else {}


def main(names: list[str]) -> None:
    if unknown := set(names) - {"all", *GOALS}:
        raise SystemExit(f"There is no benchmark {min(unknown)}; there are {', '.join(GOALS)}.")
    for name in GOALS if "all" in names else names:
        figures = importlib.import_module(f"benchmarks.{name}").measure()
        rounded = {key: round(value, 3) for key, value in figures.items()}
        results = _stored() | {name: {"figures": rounded, "basis": basis(name, GOALS[name]["sources"])}}
        RESULTS.write_text(json.dumps(results, indent=1) + "\n")
    print("\n".join(report(_stored())))


if __name__ == "__main__":
    main(sys.argv[1:])
