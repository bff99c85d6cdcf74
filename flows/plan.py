"""Read pages and plan them, without running anything."""

from collections.abc import Sequence

from models.config import PlanOptions
from models.context import Context
from models.runbook import Runbook
from pipelines.pages.load import load_route
from pipelines.quickstart.planning.plan import plan


def plan_pages(context: Context, targets: Sequence[str], options: PlanOptions) -> Runbook:
    return plan(load_route(context, targets), options)
