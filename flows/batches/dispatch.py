"""Hand one page to a lane, and write down what came back."""

import threading
from collections.abc import Callable
from datetime import UTC, datetime
from decimal import Decimal
from typing import Protocol

from business import receipts
from flows.batches.journal import Journal
from flows.batches.lane import Order, Progress, Reply
from models.batch import BatchPage, Try
from models.config import RunOptions
from models.context import Context
from models.cost import Cost
from models.errors import BadInput, DamagedRecord, FirstRunError, NotFound, Unreachable
from models.run import RunState
from pipelines import evidence

TRIES = 2
Watch = Callable[[BatchPage, str], None]
"""Is told of each page as it starts, at each step, and as it ends."""
OptionsOf = Callable[[str], RunOptions]
"""How a target would be run by itself: its project's settings under the flags, on the first Python that they name."""


class Lanes(Protocol):
    remote: bool

    def run(self, order: Order, progress: Progress) -> Reply: ...

    def stop(self) -> None: ...


class Dispatcher:
    def __init__(self, context: Context, journal: Journal, lanes: Lanes, options_of: OptionsOf, watch: Watch) -> None:
        self._context, self._journal, self._lanes, self._watch = context, journal, lanes, watch
        self._options_of = options_of
        self._stopped = threading.Event()

    def stop(self) -> None:
        self._stopped.set()
        self._lanes.stop()

    def run(self, n: int) -> BatchPage:
        """Raises Unreachable where one more try is worth its time."""
        if self._stopped.is_set():
            return self._journal.page(n)
        before = self._journal.page(n)
        can_spend = self._lanes.remote or bool(self._context.endpoints.secrets())
        attempt = self._journal.reserve(n, remote=self._lanes.remote, can_spend=can_spend)
        try:
            # A try that began on the other side of --dask cannot be found again.
            moved = attempt in before.tries and attempt.remote != self._lanes.remote
            reply = Reply(error="The run was cut short.", exit_code=4, lost=True) if moved else self._send(n, attempt)
            if not self._stopped.is_set():
                self._settle(n, attempt, reply)
        finally:
            self._journal.leave(n)
        page = self._journal.page(n)
        if not self._stopped.is_set():
            self._watch(page, page.detail)
            if page.open:
                raise Unreachable(page.detail)
        return page

    def _send(self, n: int, attempt: Try) -> Reply:
        page = self._journal.page(n)
        self._watch(page, "starting")
        try:
            options = self._options(page.target).model_copy(update={"cap_usd": attempt.allowance_usd})
        except FirstRunError as error:
            return Reply(error=str(error), exit_code=error.exit_code)
        order = Order(page.target, attempt.run_id, options, page.labels, named=page.labels.origin != "radar")
        try:
            return self._lanes.run(order, lambda text: self._watch(page, text))
        except Exception as error:  # One page's fault must not stop the rest.
            return Reply(error=f"{type(error).__name__}: {error}", exit_code=4, lost=attempt.remote)

    def _options(self, target: str) -> RunOptions:
        try:
            return self._options_of(target)
        except (OSError, ValueError) as error:
            raise BadInput(f"The page's settings cannot be read: {error}") from None

    def _settle(self, n: int, attempt: Try, reply: Reply) -> None:
        page, folder = self._journal.page(n), self._context.home / "runs" / attempt.run_id
        try:
            state: RunState | None = evidence.load(folder / "state.json", RunState)
            unknown = False
        except (NotFound, DamagedRecord) as error:
            state, unknown = None, isinstance(error, DamagedRecord) or (reply.lost and attempt.remote)
        spent = state.model_cost_usd if state else attempt.allowance_usd if unknown else Decimal(0)
        fields = _verdict(state) if state and state.status else _failure(reply)
        if unknown and spent:
            fields["lost"] = (*page.lost, _estimate(attempt))
        if attempt.remote and state and state.status:
            self._register_receipt(state)
        network = state and state.outcome == "inconclusive" and any(broke.class_ == "network" for broke in state.breaks)
        if (reply.lost or network) and len(page.tries) < TRIES:
            fields = {"lost": fields.get("lost", page.lost), "detail": fields["detail"], "state": "waiting"}
        self._journal.settle(n, spent, **fields)

    def _register_receipt(self, state: RunState) -> None:
        # The worker's own register stays on the worker.
        try:
            receipts.issue(self._context, self._context.home / "runs" / state.id)
        except FirstRunError:
            return


def _verdict(state: RunState) -> dict[str, object]:
    broke = state.first_break if state.outcome == "docs_bug" else None
    detail = f"{broke.file}:{broke.line}: {broke.error.strip()}" if broke else state.reason
    return {
        "state": "finished",
        "status": state.status,
        "outcome": state.outcome,
        "detail": " ".join(detail.split())[:300],
        "seconds": ((state.finished or state.started) - state.started).total_seconds(),
    }


def _failure(reply: Reply) -> dict[str, object]:
    return {"state": "refused" if reply.exit_code == 2 else "fault", "detail": reply.error or "The run did not end."}


def _estimate(attempt: Try) -> Cost:
    unknown = {"service": "unknown", "purpose": "lost_run", "estimated": True, "failed": True}
    return Cost.model_validate({"id": attempt.run_id, "at": datetime.now(UTC), "usd": attempt.allowance_usd, **unknown})
