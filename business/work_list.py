"""One ranked list of what to do. Each file in `work/` is a query for the items of one kind that are open now."""

import hashlib
import shlex
import textwrap
from collections.abc import Collection, Iterable, Iterator
from datetime import date, datetime
from pathlib import Path

from business.facts import Fact
from models.errors import BadInput, NotFound
from models.work import Item, Mark, WorkList
from warehouse.query import query

SOURCES = Path(__file__).with_name("work")
EVIDENCE_CHARACTERS = 300


def gather(lake: Path) -> dict[str, Fact]:
    """What is open now, by id."""
    return {
        hashlib.sha256(f"{path.stem} {row['key']}".encode()).hexdigest()[:10]: {"kind": path.stem} | row
        for path in sorted(SOURCES.glob("*.sql"))
        for row in query(lake, path.read_text("utf-8"))
    }


def updated(before: WorkList, found: dict[str, Fact], now: datetime) -> WorkList:
    known = {item.id: item for item in before.items}
    standing = [_item(name, row, known.get(name), now.date()) for name, row in found.items()]
    cleared = [item.model_copy(update={"closed": item.closed or now}) for item in before.items if item.id not in found]
    return _ranked([*standing, *cleared])


def _item(name: str, row: Fact, before: Item | None, today: date) -> Item:
    evidence = " ".join((row["evidence"] or "").split())
    fields: Fact = row | {
        "id": name,
        "score": round(row["score"]),
        "evidence": textwrap.wrap(evidence, EVIDENCE_CHARACTERS, max_lines=1, placeholder="…")[0] if evidence else "",
        "command": shlex.join(row["command"]),
        "opened": row.get("since") or row["seen"],
    }
    # What was cleared and then came back is news, whatever was said about it before.
    if before is None or ((before.closed or row.get("since")) and fields["opened"] > before.seen):
        return Item.model_validate(fields)
    marks = {} if before.until and before.until <= today else {"mark": before.mark, "until": before.until}
    return Item.model_validate(fields | marks | {"opened": before.opened, "new": before.new})


def _ranked(items: Iterable[Item]) -> WorkList:
    def place(item: Item) -> tuple[object, ...]:
        return item.closed is not None, item.mark is not None, -item.score, item.opened, item.id

    return WorkList(items=tuple(sorted(items, key=place)))


def chosen(work: WorkList, *, every: bool = False, new: bool = False, project: str | None = None) -> Iterator[Item]:
    """`project` is any part of a project's name, in either letter case."""
    for item in work.items if every else work.open:
        if (item.new or not new) and (project or "").casefold() in item.project.casefold():
            yield item


def find(work: WorkList, name: str) -> Item:
    matches = [item for item in work.items if name and item.id.startswith(name.lower())]
    if not matches:
        raise NotFound(f"No work item matches {name!r}; `firstrun work --all` lists them.")
    if len(matches) > 1:
        raise BadInput(f"{len(matches)} work items start with {name!r}; type more of the id.")
    return matches[0]


def marked(work: WorkList, ids: Collection[str], mark: Mark | None, until: date | None = None) -> WorkList:
    return _changed(work, ids, mark=mark, until=until)


def shown(work: WorkList, ids: Collection[str]) -> WorkList:
    return _changed(work, ids, new=False)


def _changed(work: WorkList, ids: Collection[str], **fields: object) -> WorkList:
    return _ranked(item.model_copy(update=fields) if item.id in ids else item for item in work.items)
