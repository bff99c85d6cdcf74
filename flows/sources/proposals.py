"""A plan of scenarios, finished or not: what a stopped one spent is still spent."""

from collections.abc import Iterator
from pathlib import Path

from models.base import Row
from models.rows.costs import CostRow
from models.rows.sweeps import ProposalRow
from models.sweep import Plan
from pipelines import evidence

FILES = ("proposals/*/plan.json",)


def rows(folder: Path) -> Iterator[Row]:
    plan = evidence.load(folder / "plan.json", Plan)
    for position, proposal in enumerate(plan.proposals, 1):
        place = {"plan_id": plan.id, "position": position, "scenario": proposal.name}
        yield ProposalRow.model_validate(dict(plan) | dict(proposal) | place)
    yield from (CostRow.of(cost, "traces_plan", plan.id) for cost in plan.costs)
