"""The one meter: every paid call is checked against the cap before it is made, and written down once."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal
from secrets import token_hex

from models.cost import Cost
from models.errors import BudgetSpent
from models.money import dollars
from pipelines.proving import refuse_in_proof


@dataclass(frozen=True)
class Check:
    """One comparison of a call's worst case with what is left."""

    service: str
    purpose: str
    worst_usd: Decimal
    left_usd: Decimal
    cap_usd: Decimal
    allowed: bool


class Call:
    """A call in flight. Until it is told better, it costs its worst case."""

    def __init__(self, reserved: Cost) -> None:
        self.cost = reserved.model_copy(update={"failed": False})

    def charge(self, usd: Decimal, *, estimated: bool = False, **fields: int | str) -> None:
        """Set the real charge, with `model` and the token counts of `Cost` where they are known."""
        if usd.is_finite() and usd >= 0:
            self.cost = self.cost.model_copy(update={**fields, "usd": usd, "estimated": estimated})

    def fail(self) -> None:
        self.cost = self.cost.model_copy(update={"failed": True})

    def refused(self) -> None:
        """The service turned the request away, or never got it, and so charged nothing."""
        self.charge(Decimal(0))
        self.fail()


class Meter:
    """`on_change` gets all the costs before and after each call. Saving them there makes a killed call count."""

    def __init__(
        self,
        cap_usd: Decimal,
        spent: Iterable[Cost] = (),
        on_cost: Callable[[Cost], None] | None = None,
        on_check: Callable[[Check], None] | None = None,
        on_change: Callable[[tuple[Cost, ...]], None] | None = None,
    ) -> None:
        self.cap_usd = cap_usd
        self._costs = {cost.id: cost for cost in spent}
        self._flying: dict[str, int] = {}
        self._on_cost, self._on_check, self._on_change = on_cost, on_check, on_change
        self._turn = threading.Condition()

    @property
    def costs(self) -> tuple[Cost, ...]:
        """Every call so far. One in flight stands as failed, at its worst case."""
        with self._turn:
            return tuple(self._costs.values())

    @property
    def spent_usd(self) -> Decimal:
        return sum((cost.usd for cost in self.costs), Decimal(0))

    @property
    def left_usd(self) -> Decimal:
        return max(self.cap_usd - self.spent_usd, Decimal(0))

    @contextmanager
    def call(self, service: str, purpose: str, worst_usd: Decimal, model: str | None = None) -> Iterator[Call]:
        """Reserve `worst_usd` or raise BudgetSpent, and write one Cost on the way out. An exception marks it failed."""
        refuse_in_proof(service)
        call = Call(self._reserve(service, purpose, worst_usd, model))
        try:
            yield call
        except BaseException:
            call.fail()
            raise
        finally:
            self._settle(call.cost)

    def _reserve(self, service: str, purpose: str, worst_usd: Decimal, model: str | None) -> Cost:
        with self._turn:
            # Calls in flight mostly cost less than they reserved, so the budget is not spent until they land.
            self._turn.wait_for(lambda: worst_usd <= self.left_usd or not self._others_may_free(worst_usd))
            left = self.left_usd
            if self._on_check:
                self._on_check(Check(service, purpose, worst_usd, left, self.cap_usd, worst_usd <= left))
            if worst_usd > left:
                raise BudgetSpent(
                    f"A call to {service} could cost {dollars(worst_usd)}, and {dollars(left)} is left "
                    f"of the {dollars(self.cap_usd)} cap; raise it with --max-cost."
                )
            named = {"service": service, "purpose": purpose, "model": model}
            unknown = {"usd": worst_usd, "estimated": True, "failed": True}
            cost = Cost.model_validate({"id": token_hex(8), "at": datetime.now(UTC), **named, **unknown})
            if self._on_change:
                self._on_change((*self.costs, cost))
            self._costs[cost.id], self._flying[cost.id] = cost, threading.get_ident()
            return cost

    def _others_may_free(self, usd: Decimal) -> bool:
        # A thread that holds a reservation never waits, so no two can wait on each other.
        if not self._flying or threading.get_ident() in self._flying.values():
            return False
        return self.spent_usd - sum(self._costs[flying].usd for flying in self._flying) + usd <= self.cap_usd

    def _settle(self, cost: Cost) -> None:
        with self._turn:
            self._costs[cost.id] = cost
            del self._flying[cost.id]
            self._turn.notify_all()
            if self._on_change:
                self._on_change(self.costs)
            if self._on_cost:
                self._on_cost(cost)
