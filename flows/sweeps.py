"""Sweep a tracing library, and plan more scenarios for it."""

import shutil
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path
from typing import Any

from flows import lake, loading
from models.context import Context
from models.errors import BadInput, NotFound
from models.sweep import Plan, Scenario, Sweep
from pipelines import evidence
from pipelines.traces.sweep import catalog, planner, program
from pipelines.traces.sweep import sweep as sweeping
from pipelines.traces.sweep.catalog import Library
from pipelines.traces.tables import table
from reports import sweep as report
from warehouse.query import has_rows

PLANS = "proposals"
Say = Callable[[str], None]


def sweep(
    context: Context,
    library: Library,
    *,
    proposed: str | None = None,
    only: Sequence[str] = (),
    fresh: bool = False,
    say: Say = lambda _: None,
) -> tuple[Sweep, Path]:
    """`proposed` is the library that the scenarios were planned for, or a plan's id. The caller loads the lake."""
    offered = _accepted(context, proposed) if proposed else catalog.scenarios()
    if proposed and not offered:
        raise NotFound(f"No scenario has been accepted for {proposed}; run `firstrun traces plan` first.")
    offered = [scenario for scenario in offered if catalog.matches(scenario.name, list(only))]
    if not any(scenario.api in library.setup for scenario in offered):
        raise NotFound(f"No scenario for {library.name} is left; names look like anthropic.stream.sync/error_event.")
    past = _past(context, library.name)
    with _session(context, "sweeps", library, say) as session:
        done = sweeping.sweep(session, offered, past, whole=not (proposed or only), fresh=fresh)
    scenarios = {result.scenario.name: result.scenario for result in done.results}
    for finding in done.findings:
        repro = program.source(scenarios[finding.scenario], library.setup[finding.api], done.packages)
        evidence.write(session.folder / finding.id / "repro.py", repro)
        evidence.write(session.folder / finding.id / "issue.md", report.issue(done, finding, repro))
    evidence.save(session.folder / "sweep.json", done)
    return done, session.folder


def plan(
    context: Context,
    library: Library,
    most: int,
    *,
    cap_usd: Decimal | None = None,
    litellm: bool | None = None,
    say: Say = lambda _: None,
) -> Plan:
    """The caller loads the lake."""
    known = [*catalog.scenarios(), *_accepted(context, library.name)]
    findings = earlier(context, "SELECT title, scenarios FROM tracer_findings WHERE library = ?", library.name)
    wanted = planner.Wanted(most, known, findings, context.max_cost_usd if cap_usd is None else cap_usd, litellm)
    with _session(context, PLANS, library, say) as session:
        return planner.plan(session, wanted)


def earlier(context: Context, sql: str, *params: object) -> list[dict[str, Any]]:
    """A question about earlier sweeps."""
    if not (any(context.home.glob("sweeps/*/sweep.json")) or has_rows(context.lake, "sweeps")):
        return []
    loading.load_pending(context)
    return lake.rows(context, sql, *params)


@contextmanager
def _session(context: Context, kind: str, library: Library, say: Say) -> Iterator[sweeping.Session]:
    folder = context.home / kind / evidence.new_id()
    try:
        yield sweeping.Session(context, folder, library, say)
    except BadInput:  # a version that does not exist is no sweep
        shutil.rmtree(folder, ignore_errors=True)
        raise


def _accepted(context: Context, source: str) -> list[Scenario]:
    parent, name = context.home / PLANS, source.lower().partition("==")[0]
    by_library = name in table("libraries")
    paths = [
        folder / planner.FILE
        for folder in (evidence.folders(parent) if by_library else [evidence.find(parent, source)])
    ]
    plans = (evidence.load(path, Plan) for path in paths if path.exists())
    accepted = (scenario for each in plans if each.library == name or not by_library for scenario in each.accepted)
    return list({scenario.name: scenario for scenario in accepted}.values())


def _past(context: Context, library: str) -> sweeping.Past:
    others: dict[str, dict[str, str]] = defaultdict(dict)
    for row in earlier(context, "FROM tracer_matrix WHERE library <> ? AND recorded <> '' ORDER BY library", library):
        others[row["scenario"]]["{library} {version}".format(**row)] = "{recorded} ({verdict})".format(**row)
    first = earlier(context, "SELECT id, min(first_sweep) AS sweep FROM sweep_findings GROUP BY id")
    standing = earlier(context, "FROM tracer_findings WHERE library = ?", library)
    return sweeping.Past(
        {row["id"]: row["sweep"] for row in first},
        [(row["id"], row["title"], row["scenarios"]) for row in standing],
        others,
    )
