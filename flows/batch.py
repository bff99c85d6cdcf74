"""Run a list of pages as Prefect tasks. Call it inside a flow."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path

from prefect import Task
from prefect.cache_policies import NO_CACHE
from prefect.task_runners import ThreadPoolTaskRunner

from flows import changes
from flows.batches import journal as journals
from flows.batches.dispatch import TRIES, Dispatcher, Lanes, OptionsOf, Watch
from flows.batches.entries import check
from flows.batches.lane import Processes
from flows.loading import warm_up
from flows.orchestration import RETRY_SECONDS, passing_fault
from models.batch import Batch, BatchPage, Entry, Summary
from models.config import RunOptions
from models.context import Context
from pipelines import evidence
from pipelines.masking import mask_url_passwords


def run(
    context: Context,
    entries: Sequence[Entry],
    options: RunOptions,
    *,
    options_of: OptionsOf | None = None,
    tag: str | None = None,
    lanes: int = 3,
    dask: str | None = None,
    budget: Decimal | None = None,
    fresh: bool = False,
    watch: Watch = lambda page, text: None,
) -> Summary:
    """The same entries, options and tag resume an unfinished batch, unless `fresh`.

    `options` are the flags alone. With no `options_of`, they are all that a page gets.
    """
    check(options, lanes, dask)
    batch = _planned(context, entries, options, tag, budget)
    listed = [(entry.target, entry.labels.account, entry.labels.tier) for entry in entries]
    identity = repr((tag, listed, options.model_dump_json()))
    with _lanes(context, dask) as runner, journals.opened(context.home, batch, identity, fresh=fresh) as journal:
        for page in journal.batch.pages:
            watch(page, page.detail)
        warm_up()
        waiting = [page for page in journal.batch.pages if page.open]
        _run_all(Dispatcher(context, journal, runner, options_of or (lambda _: options), watch), waiting, lanes)
    return changes.tell(context, journal.batch, resumed=journal.resumed)


def stage_status(summary: Summary) -> int:
    """Broken docs are what a stage is there to find. It fails only where FirstRun or the list did."""
    return max(0 if page.outcome else page.exit_code for page in summary.batch.pages)


def _planned(
    context: Context, entries: Sequence[Entry], options: RunOptions, tag: str | None, budget: Decimal | None
) -> Batch:
    batch_id = evidence.new_id()
    pages = (
        BatchPage(
            n=n,
            target=entry.target,
            labels=entry.labels.model_copy(update={"tag": tag, "batch": batch_id}),
            cap_usd=min(
                (cap for cap in (entry.cap_usd, options.cap_usd) if cap is not None), default=context.max_cost_usd
            ),
            state="refused" if entry.refused else "held" if entry.held else "waiting",
            detail=entry.refused or entry.held or "",
        )
        for n, entry in enumerate(entries, 1)
    )
    budget = context.batch_budget_usd if budget is None else budget
    return Batch(id=batch_id, tag=tag, budget_usd=budget, started=datetime.now(UTC), pages=tuple(pages))


@contextmanager
def _lanes(context: Context, dask: str | None) -> Iterator[Lanes]:
    if dask is None:
        yield Processes(context)
        return
    from flows.batches.cluster import Cluster

    with closing(Cluster(context, dask)) as cluster:
        yield cluster


def _run_all(dispatcher: Dispatcher, pages: Sequence[BatchPage], lanes: int) -> None:
    def run_page(n: int, target: str) -> str:
        return dispatcher.run(n).result

    task = Task(
        run_page,
        name="run page",
        task_run_name="page {n}: {target}",
        cache_policy=NO_CACHE,
        retries=TRIES - 1,
        retry_delay_seconds=RETRY_SECONDS,
        retry_condition_fn=passing_fault,
    )
    runner: ThreadPoolTaskRunner[str] = ThreadPoolTaskRunner(max_workers=lanes)
    with runner:
        try:
            futures = [runner.submit(task, {"n": page.n, "target": _name(page.target)}) for page in pages]
            for future in futures:
                future.result()
        finally:
            dispatcher.stop()


def _name(target: str) -> str:
    return "/".join(Path(target).parts[-2:]) if target.startswith("/") else mask_url_passwords(target)
