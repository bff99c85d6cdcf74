"""Ingest traces, hold them against the meter, and draft issues for what is detected."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import Any

from business import detecting
from flows import lake, loading
from models.context import Context
from models.errors import BadInput, NotFound
from models.reconciled import Reconciled
from models.trace import Detection
from pipelines import evidence
from pipelines.traces import formats, ingest
from pipelines.traces.ingest import Ingested, Window
from reports import gh
from reports.markdown import render

COUNT = "SELECT count(DISTINCT (trace_id, span_id)) AS spans FROM span_records"


@dataclass(frozen=True)
class Draft:
    detection: Detection
    new: bool
    file: Path

    def command(self, repo: str | None = None) -> str:
        return gh.issue_create(f"{self.detection.title} ({self.detection.project})", self.file, repo=repo)


def window(start: str | None, end: str | None) -> Window:
    """A bare day at the end is included."""
    read = Window(_moment(start, "--from", 0), _moment(end, "--to", 1))
    if read.start and read.end and read.start >= read.end:
        raise BadInput("--from must be before --to.")
    return read


def _moment(text: str | None, flag: str, days: int) -> datetime | None:
    if text is None:
        return None
    try:
        day = len(text := text.strip()) <= len("2026-01-31")
        return formats.moment(f"{date.fromisoformat(text) + timedelta(days)}T00:00" if day else text)
    except (ValueError, OverflowError):
        raise BadInput(f"{flag} takes a day or a time, as 2026-01-31 or 2026-01-31T09:00Z, not {text!r}.") from None


def take_in(context: Context, paths: Sequence[Path], within: Window, *, api: bool) -> Ingested:
    loading.load_pending(context)
    done, before = Ingested(), lake.rows(context, COUNT)[0]["spans"]
    try:
        for path in paths:
            ingest.files(context, path, within, done)
        if api:
            if not context.endpoints.neatlogs_api:
                raise BadInput("Name a file or folder of spans, or set NEATLOGS_TOKEN and NEATLOGS_PROJECT_ID.")
            from pipelines.traces import neatlogs_api

            neatlogs_api.pull(context, context.endpoints.neatlogs_api, within, done)
    finally:
        done.problems += loading.load_pending(context).problems
    done.new_spans = lake.rows(context, COUNT)[0]["spans"] - before
    return done


def reconcile(context: Context, run: str | None, within: Window) -> list[Reconciled]:
    """One run, or each one in the window in which the meter or a trace shows a call."""
    from business import reconcile as reconciling

    loading.load_pending(context)
    if run:
        runs = [evidence.find(context.home / "runs", run).name]
    else:
        every = lake.rows(context, "SELECT id, started FROM runs ORDER BY started, id")
        runs = [row["id"] for row in every if within.holds(row["started"])]
    costs = _by_run(lake.rows(context, "FROM costs WHERE run_id IN (SELECT unnest(?)) ORDER BY called", runs))
    records = _by_run(lake.ask(context, "traced_calls", runs))
    findings = lake.rows(context, "FROM sweep_findings WHERE api = 'anthropic' ORDER BY sweep_id DESC, id")
    paid = (name for name in runs if run or costs[name] or any(record["tracer"] for record in records[name]))
    return [reconciling.reconcile(name, costs[name], records[name], findings) for name in paid]


def detect(context: Context, name: str | None = None) -> list[Draft]:
    """Bring the drafts up to date. One that is not new has been printed before."""
    loading.load_pending(context)
    found = loading.healing(context, lambda: list(detecting.standing(context.lake)))
    before = {row["id"]: Detection(**row) for row in lake.rows(context, "FROM detections WHERE standing")}
    drafts = [_drafted(context, detection, before.pop(detection.id, None)) for detection in found]
    for cleared in before.values():
        _drafted(context, cleared.model_copy(update={"standing": False}), cleared)
    loading.load_pending(context)
    if name and not (drafts := [draft for draft in drafts if draft.detection.id.startswith(name)]):
        raise NotFound(f"No standing detection matches {name!r}; `firstrun traces detect --all` lists them.")
    return drafts


def _drafted(context: Context, detection: Detection, before: Detection | None) -> Draft:
    folder = context.home / "detections" / detection.id
    if detection != before or not (folder / "issue.md").exists():
        evidence.write(folder / "issue.md", render("detection_issue.md.j2", found=detection))
        evidence.save(folder / "detection.json", detection)
    return Draft(detection, before is None, folder / "issue.md")


def _by_run(rows: list[dict[str, Any]]) -> defaultdict[str, list[dict[str, Any]]]:
    grouped = defaultdict(list)
    for row in rows:
        grouped[row["run_id"]].append(row)
    return grouped
