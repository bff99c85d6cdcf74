"""The work list, to read or to export."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from models.work import Item, WorkList
from reports.exports import Link, Table

COLUMNS = ("Id", "Score", "Kind", "State", "Project", "What", "Evidence", "Record", "Next command", "Opened")


def headline(work: WorkList) -> str:
    states = Counter(item.state for item in work.items)
    rest = "".join(f", {count} {state}" for state, count in states.items() if state != "open")
    return f"{states['open']} open ({sum(item.new for item in work.open)} new){rest}."


def state(item: Item) -> str:
    if item.state == "snoozed":
        return f"snoozed until {item.until}"
    return "new" if item.state == "open" and item.new else item.state


def as_text(item: Item) -> str:
    tags = ", ".join([item.kind.replace("_", " "), *([] if state(item) == "open" else [state(item)])])
    lines = [f"{item.id}  {item.score:>3}  {item.title} [{tags}]", item.project, item.evidence, f"$ {item.command}"]
    return f"\n{'':17}".join(lines)


def table(items: Sequence[Item], home: Path) -> Table:
    rows = [
        [
            *(item.id, item.score, item.kind.replace("_", " "), state(item), item.project, item.title, item.evidence),
            Link(item.file, (home / item.file).as_uri()) if item.file else None,
            *(item.command, item.opened.date()),
        ]
        for item in items
    ]
    return Table("Work list", COLUMNS, rows)
