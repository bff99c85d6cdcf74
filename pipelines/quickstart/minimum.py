"""Prove a list of prerequisites: the page passes with them, and breaks without each."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from models.followups import Need
from models.run import Attempt
from models.runbook import Runbook
from models.sandbox import Prerequisite
from pipelines.proving import no_models
from pipelines.quickstart import blame
from pipelines.quickstart.execute import Conditions, execute
from pipelines.quickstart.signature import error_of


def prove(conditions: Conditions, runbook: Runbook, say: Callable[[str], None]) -> dict[str, Any]:
    """Fields of a `Prerequisites`."""

    def run(having: Sequence[Prerequisite]) -> Attempt:
        say(f"Running with {', '.join(each.name for each in having) or 'nothing added'}")
        with no_models():
            return execute(replace(conditions, prerequisites=tuple(having)), runbook, purpose="probe")

    kept, needs, unneeded = list(conditions.prerequisites), [], []
    if not (attempt := run(kept)).passed:
        last = attempt.steps[-1]
        return {"proven": False, "reason": f"Even with them, {last.file}:{last.line} breaks: {error_of(last)}"}
    for item in conditions.prerequisites:
        attempt = run([other for other in kept if other != item])
        last = attempt.steps[-1]
        if attempt.passed:
            kept.remove(item)
            unneeded.append(item)
        elif (rule := blame.match(last.output)) and rule.class_ == "network":
            return {"proven": False, "reason": f"The network failed in the run without {item.name}; try again."}
        else:
            needs.append(Need(prerequisite=item, place=f"{last.file}:{last.line}", error=error_of(last)))
    return {"proven": True, "needs": tuple(needs), "unneeded": tuple(unneeded)}
