"""An audit in the terminal."""

from collections.abc import Iterator
from pathlib import Path

from firstrun import output
from models.audit import Audit
from models.wording import counted
from reports.audit import headline

SHOWN = 10


def show(audit: Audit, folder: Path, check: bool) -> None:
    output.say(*_lines(audit, folder, check))


def _lines(audit: Audit, folder: Path, check: bool) -> Iterator[str]:
    since = f", since {audit.since[:7]}" if audit.since else ""
    yield f"{audit.repo} at {audit.commit[:7]}{since}, as of {audit.as_of}"
    yield headline(audit)
    yield from audit.notes
    parts = {"Stale": _stale, "Broken decisions": _decisions, "Undocumented": _undocumented, "Next": _tasks}
    for title, part in parts.items():
        if listed := list(part(audit)):
            yield from ("", title, *listed)
    if audit.team and (alone := [area.path for area in audit.team.areas if area.rests_on_one]):
        names = ("the top folder" if path == "." else path for path in alone[:SHOWN])
        yield f"\nAreas that rest on one person: {', '.join(names)}{' and more' * (len(alone) > SHOWN)}"
    yield f"\nReport: {folder / 'report.md'}"
    if audit.tasks:
        yield f"Draft an issue: firstrun audit-issue {audit.id}"
    new, every = len(audit.new_findings()), len(audit.findings())
    if check or new < every:
        accepted = f", and {every - new} that the baseline accepts" if new < every else ""
        yield f"{counted(new, 'new finding')}{accepted}."


def _stale(audit: Audit) -> Iterator[str]:
    for cause in audit.causes:
        if listed := [(page, found) for page, found in audit.caused_by(cause) if not found.accepted]:
            yield f"  {cause.commit[:7]} {cause.date} {cause.subject}"
        for page, found in listed:
            fate = f"is now {found.renamed_to}" if found.renamed_to else "is gone"
            yield f"    {page}:{found.line}  {found.name} ({found.kind}{f' of {found.of}' if found.of else ''}) {fate}"


def _decisions(audit: Audit) -> Iterator[str]:
    for found in audit.decisions:
        if not found.accepted:
            yield f"  {found.path}{f':{found.line}' if found.line else ''}  {found.title}: {found.message}"


def _undocumented(audit: Audit) -> Iterator[str]:
    for found in audit.undocumented:
        if not found.accepted:
            kind = found.kind + (f" of {found.of}" if found.of else "")
            yield f"  {found.source}:{found.line}  {found.name} ({kind}), added in {found.commit[:7]} on {found.date}"


def _tasks(audit: Audit) -> Iterator[str]:
    for task in audit.tasks[:SHOWN]:
        yield f"  {task.score:>3} {task.effort}  {task.title}" + (f"  ({task.owner})" if task.owner else "")
    if len(audit.tasks) > SHOWN:
        yield f"  The report has {counted(len(audit.tasks) - SHOWN, 'more task')}."
