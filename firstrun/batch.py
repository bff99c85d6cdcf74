"""`firstrun run --targets`: a live table while the batch runs, and then its summary."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path

from rich.live import Live
from rich.table import Table

from firstrun import output
from firstrun.prefect_api import connected
from flows.batches.dispatch import OptionsOf, Watch
from models.batch import BatchPage, Summary
from models.config import RunOptions
from models.context import Context
from pipelines import targets
from reports import batch as report

RECENT = 10


def run_batch(
    context: Context,
    file: Path,
    options: RunOptions,
    *,
    options_of: OptionsOf | None = None,
    tag: str | None = None,
    lanes: int = 3,
    dask: str | None = None,
    tier: str | None = None,
    budget: Decimal | None = None,
    fresh: bool = False,
    as_json: bool = False,
) -> int:
    from flows.batches.entries import check, under_tiers

    check(options, lanes, dask)
    entries = under_tiers(context, targets.read(file), tier)
    with connected(context), _watching() as watch:
        from flows import batch, orchestration

        def body() -> Summary:
            summary = batch.run(
                context,
                entries,
                options,
                options_of=options_of,
                tag=tag,
                lanes=lanes,
                dask=dask,
                budget=budget,
                fresh=fresh,
                watch=watch,
            )
            orchestration.artifact("batch", report.as_markdown(summary))
            return summary

        summary = orchestration.as_flow("batch", body)
    if as_json:
        output.print_json(report.as_json(summary))
    else:
        output.print_table(report.COLUMNS, map(report.row, summary.batch.pages))
        resumed = ["It went on from where it was stopped."] if summary.resumed else []
        output.say("", report.notice(summary.batch, summary.changes), *resumed, *summary.notes)
    return summary.batch.exit_code


class Board:
    """The pages that are running, under the last few that ended."""

    def __init__(self) -> None:
        self.listed: set[int] = set()
        self.ended: list[BatchPage] = []
        self.running: dict[int, tuple[BatchPage, str]] = {}
        self._lock = threading.Lock()

    def update(self, page: BatchPage, text: str) -> None:
        with self._lock:
            self.listed.add(page.n)
            self.running.pop(page.n, None)
            if page.state == "running":
                self.running[page.n] = (page, text)
            elif not page.open:
                self.ended.append(page)

    def __rich__(self) -> Table:
        with self._lock:
            rows = [report.row(page) for page in self.ended[-RECENT:]]
            rows += [(*report.row(page)[:-1], text) for _, (page, text) in sorted(self.running.items())]
        table = Table(*report.COLUMNS, box=None, caption=f"{len(self.ended)} of {len(self.listed)} done")
        for n, target, *cells, text in rows:
            short = (n, target[-32:], *cells, " ".join(text.split())[:40])
            table.add_row(*map(output.printable, short))
        return table


@contextmanager
def _watching() -> Iterator[Watch]:
    screen, board = output.console(stderr=True), Board()

    def print_ended(page: BatchPage, text: str) -> None:
        if not page.open:
            screen.print(output.printable(report.line(page)))

    if screen.is_terminal:
        with Live(board, console=screen, transient=True):
            yield board.update
    else:
        yield print_ended
