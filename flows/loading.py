"""Bring the lake up to date with the evidence folders."""

import glob
import hashlib
import importlib
import logging
import os
import pkgutil
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, TypeVar

from flows import sources
from models.base import Row
from models.context import Context
from models.errors import FirstRunError
from models.rows.loads import LoadRow
from warehouse import store, upkeep
from warehouse.query import has_rows, select

if TYPE_CHECKING:
    from warehouse.draft import Draft

T = TypeVar("T")
BATCH_ROWS, BATCH_FOLDERS = 500_000, 5_000
log = logging.getLogger("firstrun")


class Source(Protocol):
    """A module in `flows/sources/`."""

    FILES: tuple[str, ...]
    """Patterns in the home, as `KIND/*/NAME`. A folder is read again whenever one of its matches changes."""

    def rows(self, folder: Path) -> Iterable[Row]: ...


@dataclass(frozen=True)
class Pending:
    source: Source
    folder: Path
    origin: str
    stamp: str
    seen_before: bool


@dataclass
class Loaded:
    folders: set[Path] = field(default_factory=set)
    problems: list[str] = field(default_factory=list)
    """A sentence for each folder that could not be read. It is tried again when it changes, and by `repair`."""


def load_pending(context: Context) -> Loaded:
    """Load every folder that is new or has changed. With none, nothing is written and dlt is not imported."""
    return healing(context, lambda: _load_pending(context))


def load_or_warn(context: Context) -> None:
    """For a command whose own work is done: a failed load loses nothing, so it must not change the exit status."""
    try:
        load_pending(context)
    except Exception as error:
        log.warning("The warehouse was not updated, and the next load will catch up: %s", error)


def warm_up() -> None:
    """Import dlt while the caller waits on something else. That is most of what a small load costs."""
    threading.Thread(target=_import_loader).start()


def _import_loader() -> None:
    # It fails if the process ends first. Any other fault is reported by the load itself.
    with suppress(Exception):
        importlib.import_module("warehouse.load")
        importlib.import_module("pandas")  # Arrow imports it on first use


def healing(context: Context, read: Callable[[], T]) -> T:
    """Call `read`. If it meets a damaged file, repair the lake and call it once more."""
    try:
        return read()
    except store.DamagedFile:
        repair(context)
        return read()


def repair(context: Context) -> list[Path]:
    damaged = upkeep.set_aside_damaged(context.lake)
    for path in damaged:
        log.warning("%s was damaged. It is set aside, and its rows are loaded again from the evidence.", path)
    _load_pending(context, "SELECT origin, if(problem IS NULL, stamp, '') FROM loads")
    return damaged


def rebuild(context: Context) -> Loaded:
    """Read every folder again, and only then set the old batches aside. They stay while a folder is unreadable."""
    upkeep.set_aside_damaged(context.lake)
    old = store.batches(context.lake)
    loaded = _load(context, list(_pending(context, {})))
    if not loaded.problems:
        upkeep.retire(context.lake, old)
    upkeep.write_views(context.lake)
    return loaded


def _load_pending(context: Context, done: str = "SELECT origin, stamp FROM loads") -> Loaded:
    stamps = select(context.lake, done)[1] if has_rows(context.lake, "loads") else []
    loaded = _load(context, list(_pending(context, dict(stamps))))
    if loaded.folders:
        upkeep.compact_if_many(context.lake)
    return loaded


def _pending(context: Context, stamps: dict[str, str]) -> Iterator[Pending]:
    for found in pkgutil.iter_modules(sources.__path__):
        source: Source = importlib.import_module(f"{sources.__name__}.{found.name}")
        for folder, stamp in _stamps(context.home, source.FILES).items():
            if stamps.get(origin := f"{found.name}:{folder}") != stamp:
                yield Pending(source, context.home / folder, origin, stamp, origin in stamps)


def _stamps(home: Path, patterns: Iterable[str]) -> dict[str, str]:
    # Strings, because making a Path for each of many thousand folders costs more than the rest.
    marks = defaultdict(list)
    for name in sorted(name for pattern in patterns for name in glob.glob(pattern, root_dir=home)):  # noqa: PTH207
        with suppress(FileNotFoundError):
            status = os.stat(f"{home}/{name}")  # noqa: PTH116
            marks["/".join(name.split("/")[:2])].append((name, status.st_size, status.st_mtime_ns))
    return {folder: hashlib.sha256(repr(files).encode()).hexdigest()[:16] for folder, files in marks.items()}


def _load(context: Context, waiting: list[Pending]) -> Loaded:
    loaded = Loaded()
    if not waiting:
        return loaded
    from warehouse import load
    from warehouse.draft import Draft

    # In the order of folders, so that a run and its spans arrive together.
    waiting.sort(key=lambda pending: pending.folder, reverse=True)
    while waiting:
        draft, replaced, last = Draft(), [], max(len(waiting) - BATCH_FOLDERS, 0)
        while len(waiting) > last and draft.size < BATCH_ROWS:
            pending = waiting.pop()
            loaded.folders.add(pending.folder)
            if problem := _read(draft, pending):
                log.warning("Not loaded into the warehouse: %s", problem)
                loaded.problems.append(problem)
            elif pending.seen_before:
                replaced.append(pending.origin)
            draft.add(pending.origin, [LoadRow(origin=pending.origin, stamp=pending.stamp, problem=problem)])
        if replaced:
            load.delete_earlier(context.lake, draft, replaced)
        load.publish(context.lake, draft)
    return loaded


def _read(draft: "Draft", pending: Pending) -> str | None:
    try:
        draft.add(pending.origin, pending.source.rows(pending.folder))
    except FirstRunError as error:
        return str(error) if pending.folder.exists() else None
    except Exception as error:  # One folder must not keep every other out.
        return f"{pending.folder} could not be read ({type(error).__name__}: {' '.join(str(error).split())})."
    return None
