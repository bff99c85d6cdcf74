"""A page with the repairs made so far."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from models.route import Route
from models.runbook import Runbook, Step
from models.sandbox import Prerequisite


@dataclass(frozen=True)
class Draft:
    route: Route
    runbook: Runbook
    origins: Mapping[int, Step]
    """For each step's number, the step of the unpatched page that it is, or that it was added before."""
    prerequisites: tuple[Prerequisite, ...] = ()

    @classmethod
    def unpatched(cls, route: Route, runbook: Runbook) -> "Draft":
        return cls(route, runbook, {step.n: step for step in runbook.steps})


def role(step: Step) -> tuple[object, ...]:
    """What a patch may not change about a step."""
    return step.kind == "file", step.language, step.path, step.write, step.expect, step.hedged, step.fails, step.opens


def keeps_every_role(original: Sequence[Step], patched: Sequence[Step]) -> bool:
    roles = map(role, patched)
    # Each search goes on where the last one ended, so the roles must come in the same order.
    return all(role(step) in roles for step in original)
