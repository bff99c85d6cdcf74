"""What follows the steps: the bisect, the repairs, and what was not run."""

import re
from collections.abc import Iterator
from datetime import date

from models.followups import Bisect, Probe
from models.run import RunState
from models.runbook import Runbook
from models.story import Entry, Section, Tone
from reports.run_report import bisect_finding, deciding_break, named

PROBES: dict[str, tuple[Tone, str]] = {
    "good": ("good", "works"),
    "bad": ("bad", "breaks"),
    "skipped": ("none", "not judged"),
}


def sections(state: RunState, runbook: Runbook, bisect: Bisect | None) -> Iterator[Section]:
    yield from _timelines(bisect) if bisect else ()
    others = [broke for broke in state.breaks if broke != deciding_break(state)]
    yield _list("Other breaks", [("bad", f"{one.file}:{one.line}", f"{one.reason} {one.error}") for one in others])
    yield _list("Prerequisites", [("none", named(needed), needed.reason) for needed in state.prerequisites])
    yield _list("Repairs", list(_repairs(state)))
    skipped = [(f"{one.file}:{one.line}", one.reason, one.text.partition("\n")[0][:80]) for one in runbook.skipped]
    yield _list(
        "Not run",
        [("none", text, f"{reason} ({place})") for place, reason, text in skipped]
        + [("none", heading, "a section that a newcomer would not follow") for heading in runbook.left_out],
    )
    yield _list("Notes", [("none", "", note) for note in state.notes])


def _list(title: str, rows: list[tuple[Tone, str, str]]) -> Section:
    entries = tuple(Entry(tone=tone, label=label, text=text) for tone, label, text in rows)
    return Section(kind="list", title=title, text="", entries=entries)


def _repairs(state: RunState) -> Iterator[tuple[Tone, str, str]]:
    for repair in state.repairs:
        result = "Kept." if repair.kept else f"Not kept: {repair.rejected or 'it was not proven.'}"
        source = f" Source: {repair.source}" if repair.source else ""
        yield "good" if repair.kept else "none", repair.by, f"{repair.summary} {result}{source}"


def _timelines(bisect: Bisect) -> Iterator[Section]:
    days = sorted((probe for probe in bisect.probes if not probe.version), key=lambda probe: probe.as_of or date.max)
    releases = [probe for probe in bisect.probes if probe.version and probe.package == bisect.package]
    releases.sort(key=lambda probe: [int(number) for number in re.findall(r"\d+", probe.version or "")])
    found = " ".join(bisect_finding(bisect))
    by_day = "The steps, with every dependency as it was on each day." if releases else found
    yield Section(kind="timeline", title="Bisect, by release", text=found, entries=tuple(map(_point, releases)))
    yield Section(kind="timeline", title="Bisect, by day", text=by_day, entries=tuple(map(_point, days)))


def _point(probe: Probe) -> Entry:
    tone, word = PROBES[probe.result]
    return Entry(tone=tone, label=probe.version or str(probe.as_of or "newest"), text=word)
