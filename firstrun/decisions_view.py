"""Decisions on the terminal."""

from collections import Counter

from firstrun import output
from models.decision import Checked, Decision
from pipelines.agents.decisions import book


def recorded(decision: Decision, as_json: bool) -> None:
    lines = [f"Recorded {decision.id} in {book.NAME}: {_checks(decision)}.", "Check it: firstrun decide --check"]
    output.answer(as_json, {"decision": decision, "file": book.NAME}, *lines)


def listed(decisions: list[Decision], as_json: bool) -> None:
    current = book.in_force(decisions)
    if as_json:
        output.print_json({"decisions": current, "replaced": [one for one in decisions if one not in current]})
    else:
        output.print_table(("Id", "Decision", "Check"), ((one.id, one.title, _checks(one)) for one in current))


def checked(result: Checked, as_json: bool) -> None:
    lines, tally = [], Counter(decision.state for decision in result.decisions)
    for decision in result.decisions:
        lines.append(f"{decision.state:<10} {decision.title} ({decision.id})")
        lines += [f"  {breach.place}: {breach.message}" for breach in decision.breaches]
        lines += [f"  {decision.note}"] * bool(decision.note)
    undecided = f", {tally['no_verdict']} with no verdict" * bool(tally["no_verdict"])
    output.answer(
        as_json, result, *lines, f"At {result.version}: {tally['kept']} kept, {tally['broken']} broken{undecided}."
    )


def _checks(decision: Decision) -> str:
    where = f" in {', '.join(decision.paths)}" * bool(decision.paths)
    parts = [
        *(f"no {text}{where}" for text in decision.forbid),
        *(f"{text} appears{where}" for text in decision.require),
        *([f"`{decision.command}` passes"] if decision.command else []),
    ]
    return "; ".join(parts)
