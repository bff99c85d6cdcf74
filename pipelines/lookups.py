"""Ask an outside service once. The answer and its costs share a file, so a kill can lose neither."""

import hashlib
from collections import Counter
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock
from pydantic import TypeAdapter

from models.cost import Cost
from models.errors import NoVerdict, ServiceFailed
from models.lookup import Lookup
from pipelines import evidence
from pipelines.judges.meter import Meter

T = TypeVar("T")
WEEK = timedelta(days=7)
FAILURES_IN_A_ROW = 3


class Lookups:
    """One job's questions, under one budget. Paid ones are asked from one thread."""

    def __init__(self, home: Path, job: str, budget_usd: Decimal, *, fresh: bool = False) -> None:
        self._home, self._job, self._budget, self._fresh = home, job, budget_usd, fresh
        self._failures: Counter[str] = Counter()
        self.spent_usd = Decimal(0)

    def has(self, service: str, question: str) -> bool:
        return not self._fresh and self._stored(service, question).answered is not None

    def once(
        self, service: str, question: str, kind: Any, ask: Callable[[Meter], T], keep: timedelta = timedelta.max
    ) -> T:
        """The stored answer while it is younger than `keep`, or else `ask`'s. `kind` is the answer's type."""
        path, adapter, now = self._path(service, question), TypeAdapter[T](kind), datetime.now(UTC)
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_name(".lock")):
            stored = self._stored(service, question)
            if not self._fresh:
                if stored.answered and now - stored.answered < keep:
                    return adapter.validate_python(stored.answer)
                _refuse_after_a_billed_failure(stored, now)

            def save(costs: tuple[Cost, ...], **fields: object) -> None:
                evidence.save(path, stored.model_copy(update={"costs": (*stored.costs, *costs), **fields}))

            meter = Meter(max(self._budget - self.spent_usd, Decimal(0)), on_change=save)
            answer = self._asked(service, ask, meter)
            save(meter.costs, answer=adapter.dump_python(answer, mode="json"), answered=now)
            return answer

    def _asked(self, service: str, ask: Callable[[Meter], T], meter: Meter) -> T:
        if self._failures[service] >= FAILURES_IN_A_ROW:
            raise NoVerdict(f"{service} failed {FAILURES_IN_A_ROW} times in a row, and was not asked again.")
        try:
            answer = ask(meter)
        except ServiceFailed:
            self._failures[service] += 1
            raise
        finally:
            if meter.costs:  # Free questions come from many threads, which must leave the sum alone.
                self.spent_usd += meter.spent_usd
        self._failures[service] = 0
        return answer

    def _path(self, service: str, question: str) -> Path:
        digest = hashlib.sha256(question.encode(errors="replace")).hexdigest()[:20]
        return self._home / "lookups" / f"{service}-{digest}" / "lookup.json"

    def _stored(self, service: str, question: str) -> Lookup:
        path = self._path(service, question)
        return (
            evidence.load(path, Lookup) if path.exists() else Lookup(job=self._job, service=service, question=question)
        )


def _refuse_after_a_billed_failure(stored: Lookup, now: datetime) -> None:
    last = stored.costs[-1] if stored.costs else None
    if last and last.failed and last.usd and not last.estimated and now - last.at < WEEK:
        raise NoVerdict(
            f"{stored.service} billed for a failed try at {stored.question}; it waits a week, or for --fresh."
        )
