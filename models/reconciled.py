"""The meter beside the traces."""

from typing import Literal

from models.base import Money, Record

Cause = Literal["killed", "no_span", "no_tokens", "cache_left_out", "too_many", "price", "unmetered", "unexplained"]


class Totals(Record):
    calls: int
    input_tokens: int
    output_tokens: int
    usd: Money


class Difference(Record):
    cause: Cause
    usd: Money
    """The trace's figure less the meter's."""
    explanation: str
    finding: str | None = None
    """The id of a sweep's finding that shows the tracer doing this."""


class Witness(Record):
    """One record of a run's calls: FirstRun's own spans, neatlogs' copy of them, or a tracer's file."""

    name: str
    totals: Totals
    differences: tuple[Difference, ...]


class Reconciled(Record):
    run_id: str
    meter: Totals
    traces: tuple[Witness, ...]

    @property
    def unexplained(self) -> int:
        return sum(found.cause == "unexplained" for trace in self.traces for found in trace.differences)
