"""Keep the work list in step with the warehouse, and with what people say about its items."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path

from filelock import FileLock

from business import work_list
from flows.loading import healing, load_pending
from models.context import Context
from models.work import Item, Mark, WorkList
from pipelines import evidence

FILE = Path("work/list/work.json")


def current(context: Context) -> WorkList:
    load_pending(context)

    def update(before: WorkList) -> WorkList:
        return work_list.updated(before, healing(context, lambda: work_list.gather(context.lake)), datetime.now(UTC))

    return _change(context, update)


def mark(context: Context, names: Sequence[str], how: Mark | None, days: int | None = None) -> list[Item]:
    """A mark holds until its item closes. With one unknown name, nothing is marked."""
    work = current(context)
    ids = {work_list.find(work, name).id for name in names}
    until = datetime.now(UTC).date() + timedelta(days) if days else None
    after = _change(context, lambda before: work_list.marked(before, ids, how, until))
    return [item for item in after.items if item.id in ids]


def note_shown(context: Context, items: Sequence[Item]) -> None:
    if ids := {item.id for item in items if item.new}:
        _change(context, lambda before: work_list.shown(before, ids))


def _change(context: Context, change: Callable[[WorkList], WorkList]) -> WorkList:
    path = context.home / FILE
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_name(".lock")):
        before = evidence.load(path, WorkList) if path.exists() else WorkList()
        if (after := change(before)) != before:
            evidence.save(path, after)
    return after
