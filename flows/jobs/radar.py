"""Rank the quickstarts for the topics and lists in the home's radar.txt, and run the best that are new."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from models.context import Context
from models.job import Done, Skip

NIGHTLY = 30
LIST = "radar.txt"


def run(context: Context, *, topic: str | None = None, top: Annotated[int, Field(ge=0)] = 5, lanes: int = 3) -> Done:
    from flows import batch, radar
    from models.batch import Entry
    from models.config import Labels
    from pipelines.radar import canonical, find
    from reports import batch as batch_report
    from reports import exports
    from reports import radar as report

    listed = context.home / LIST
    if not (asked := [topic] if topic else find.listed(listed) if listed.exists() else []):
        raise Skip(f"no topic or list is named in {listed}")
    try:
        scan = radar.scan(context, radar.Wanted(asked, Path.cwd() if topic else context.home, top))
    except find.NeedsKey:
        raise Skip("there is no EXA_API_KEY") from None
    lines, shown, status = [report.headline(scan), *scan.notes], [exports.as_markdown(report.table(scan))], 0
    recent = radar.recently_run(context)
    if new := [target for target in scan.top if canonical.key(target) not in recent]:
        entries = [Entry(target=target, labels=Labels(origin="radar")) for target in new]
        summary = batch.run(context, entries, radar.run_options(scan), tag=f"radar-{scan.id}", lanes=lanes)
        lines.append(batch_report.headline(summary.batch))
        shown.append(batch_report.as_markdown(summary))
        status = batch.stage_status(summary)
    return Done(summary=" ".join(lines), markdown="\n".join(shown), exit_code=status, data=report.as_json(scan))
