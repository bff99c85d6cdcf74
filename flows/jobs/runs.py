"""Run the pages that are due in the home's targets.csv or, with no list, the bundled examples."""

import logging
from collections.abc import Sequence
from datetime import UTC, datetime
from decimal import Decimal
from importlib.resources import files
from pathlib import Path
from typing import Annotated

from pydantic import Field

from models.batch import BatchPage, Entry
from models.config import Labels, RunOptions
from models.context import Context
from models.job import Done, Skip

NIGHTLY = 10
LISTS = ("targets.csv", "targets.txt")
log = logging.getLogger("firstrun")


def run(
    context: Context,
    *,
    targets: Path | None = None,
    tag: str | None = None,
    lanes: int = 3,
    dask: str | None = None,
    budget: Annotated[Decimal | None, Field(ge=0)] = None,
) -> Done:
    from flows import batch
    from flows.batches.entries import under_tiers
    from pipelines.targets import read
    from reports import batch as report

    listed = targets or next((context.home / name for name in LISTS if (context.home / name).exists()), None)
    entries = _due(context, under_tiers(context, read(listed) if listed else _examples()))
    tag = tag or f"nightly-{datetime.now(UTC):%Y-%m-%d}"
    if all(entry.held and not entry.refused for entry in entries):
        raise Skip(f"no page is due ({entries[0].target}: {entries[0].held})")
    summary = batch.run(
        context,
        entries,
        RunOptions(),
        options_of=_own_options,
        tag=tag,
        lanes=lanes,
        dask=dask,
        budget=budget,
        watch=_log,
    )
    source = "" if listed else f" These are the bundled examples; list your own pages in {context.home / LISTS[0]}."
    return Done(
        summary=" ".join([report.headline(summary.batch), *report.change_counts(summary.changes), *summary.notes])
        + source,
        markdown=report.as_markdown(summary),
        exit_code=batch.stage_status(summary),
        data=report.as_json(summary),
    )


def _own_options(target: str) -> RunOptions:
    from pipelines import project

    # The examples may lie in a project's virtual environment, and are none of its pages.
    if any(example.target == target for example in _examples()):
        return RunOptions()
    return project.matrix(project.jobs([target])[0].options)[0]


def _examples() -> list[Entry]:
    return [Entry(target=str(path)) for path in sorted(Path(str(files("firstrun")), "examples").glob("*.md"))]


def _due(context: Context, entries: Sequence[Entry]) -> list[Entry]:
    from flows import tiers

    def scheduled(labels: Labels) -> Labels:
        return labels if labels.origin == "radar" else labels.model_copy(update={"origin": "schedule"})

    slots = tiers.select(context, [(entry.target, scheduled(entry.labels)) for entry in entries])
    return [Entry(**dict(slot), refused=entry.refused) for entry, slot in zip(entries, slots, strict=True)]


def _log(page: BatchPage, text: str) -> None:
    from reports.batch import line

    if not page.open:
        log.info("%s", line(page))
