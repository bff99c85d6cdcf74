"""A batch's folder and its budget. Each change to a page is on disk before anything follows from it."""

import hashlib
import shutil
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path

from filelock import FileLock, Timeout

from models.batch import Batch, BatchPage, Try
from models.errors import BadInput
from pipelines import evidence

FOLDER, FILE, PAGES = "batches", "batch.json", "pages"


class Journal:
    def __init__(self, folder: Path, batch: Batch, *, resumed: bool) -> None:
        self.folder, self.resumed, self._batch = folder, resumed, batch
        changed = (evidence.load(path, BatchPage) for path in (folder / PAGES).glob("[!.]*.json"))
        self._pages = {page.n: page for page in (*batch.pages, *changed)}
        self._left = batch.budget_usd - sum(page.committed_usd for page in self._pages.values())
        self._out: set[int] = set()
        self._turn = threading.Condition()

    @property
    def batch(self) -> Batch:
        return self._batch.model_copy(update={"pages": tuple(self._pages.values())})

    def page(self, n: int) -> BatchPage:
        return self._pages[n]

    def reserve(self, n: int, *, remote: bool, can_spend: bool) -> Try:
        """The page's unfinished try, or a new one with as much of its cap as the budget has left."""
        with self._turn:
            page = self._pages[n]
            if not page.tries or page.tries[-1].spent_usd is not None:
                wanted = max(page.cap_usd - page.spent_usd + sum(cost.usd for cost in page.lost), Decimal(0))
                # Most pages give most of their allowance back, so the budget is not short until they have.
                self._turn.wait_for(lambda: not can_spend or wanted <= self._left or not self._out)
                allowance = max(min(wanted, self._left), Decimal(0))
                tries = (*page.tries, Try(run_id=evidence.new_id(), allowance_usd=allowance, remote=remote))
                self._save(n, {"tries": tries, "state": "running", "short_of_cap": can_spend and allowance < wanted})
            self._out.add(n)
            return self._pages[n].tries[-1]

    def settle(self, n: int, spent_usd: Decimal, **fields: object) -> None:
        with self._turn:
            *earlier, last = self._pages[n].tries
            self._save(n, {"tries": (*earlier, last.model_copy(update={"spent_usd": spent_usd})), **fields})

    def leave(self, n: int) -> None:
        with self._turn:
            self._out.discard(n)
            self._turn.notify_all()

    def _save(self, n: int, fields: dict[str, object]) -> None:
        page = self._pages[n].model_copy(update=fields)
        evidence.save(self.folder / PAGES / f"{n}.json", page)
        self._left -= page.committed_usd - self._pages[n].committed_usd
        self._pages[n] = page

    def close(self) -> None:
        if not any(page.open for page in self._pages.values()):
            self._batch = self._batch.model_copy(update={"finished": datetime.now(UTC)})
        evidence.save(self.folder / FILE, self.batch)
        shutil.rmtree(self.folder / PAGES, ignore_errors=True)


@contextmanager
def opened(home: Path, new: Batch, identity: str, *, fresh: bool) -> Iterator[Journal]:
    """The unfinished batch of the same `identity`, under the new budget, or else `new`."""
    key = hashlib.sha256(identity.encode()).hexdigest()[:32]
    pointer = home / FOLDER / ".unfinished" / key
    pointer.parent.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(pointer.with_suffix(".lock"), timeout=0))
        except Timeout:
            raise BadInput("This batch is running now; wait for it, or give this one another --tag.") from None
        earlier = None if fresh else _unfinished(pointer)
        batch = earlier.model_copy(update={"budget_usd": new.budget_usd}) if earlier else new
        journal = Journal(home / FOLDER / batch.id, batch, resumed=earlier is not None)
        evidence.save(journal.folder / FILE, journal.batch)
        evidence.write(pointer, batch.id)
        try:
            yield journal
        finally:
            journal.close()
        pointer.unlink()


def _unfinished(pointer: Path) -> Batch | None:
    if not pointer.exists() or not (path := pointer.parent.parent / pointer.read_text("utf-8") / FILE).exists():
        return None
    batch = evidence.load(path, Batch)
    return None if batch.finished else batch
