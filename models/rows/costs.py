from datetime import datetime
from decimal import Decimal
from typing import Self

from models.base import Row
from models.config import Labels
from models.cost import Cost


class CostRow(Row):
    """One paid call, as the meter wrote it down."""

    table = "costs"
    key = ("job_id", "id")

    id: str
    job_kind: str
    """What made the call, such as `run`, `audit` or `batch`."""
    job_id: str
    run_id: str | None
    """The job's id, where the job is a run."""
    called: datetime
    service: str
    purpose: str
    model: str | None
    input_tokens: int
    """Cached tokens included."""
    output_tokens: int
    cache_read_tokens: int
    cache_write_tokens: int
    usd: Decimal
    estimated: bool
    """The real charge is unknown, and the reserved worst case stands in for it."""
    failed: bool
    tag: str | None
    batch: str | None
    account: str | None
    tier: str | None
    cadence: str | None

    @classmethod
    def of(cls, cost: Cost, job_kind: str, job_id: str, labels: Labels | None = None) -> Self:
        job = {"job_kind": job_kind, "job_id": job_id, "run_id": job_id if job_kind == "run" else None}
        return cls.model_validate({**dict(cost), **dict(labels or Labels()), **job, "called": cost.at})
