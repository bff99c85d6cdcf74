"""The lake on disk: `batches/ID/TABLE/DIGEST.parquet`. A batch appears by one rename and is never written again."""

import fcntl
import hashlib
import os
import secrets
import shutil
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from models.errors import FirstRunError

BATCHES, STAGING, SET_ASIDE, VIEWS = "batches", "staging", "set-aside", "views.sql"


class Busy(FirstRunError):
    code = "lake_busy"


class DamagedFile(FirstRunError):
    code = "damaged_lake"

    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} is damaged; `firstrun warehouse repair` loads its rows again from the evidence.")


def new_id() -> str:
    return f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(6)}"


def batches(lake: Path) -> list[Path]:
    return sorted((lake / BATCHES).glob("[!.]*/"))


def files(folders: Iterable[Path], tables: Iterable[str] = ("*",)) -> dict[str, list[Path]]:
    """Each table's files in these batches."""
    found: dict[str, list[Path]] = defaultdict(list)
    wanted = set(tables)
    for folder in folders:
        for table in folder.iterdir():
            if wanted & {"*", table.name}:
                found[table.name] += table.glob("[!.]*.parquet")
    return {table: paths for table, paths in found.items() if paths}


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:32]


def intact(path: Path) -> bool:
    return path.stem == digest(path)


@contextmanager
def _locked(folder: Path, mode: int, patience: float | None = None) -> Iterator[None]:
    # The kernel drops a killed process's lock, and a folder can be locked by a user who may only read it.
    handle = os.open(folder, os.O_RDONLY)
    try:
        deadline = time.monotonic() + (patience or 0)
        while True:
            try:
                fcntl.flock(handle, mode if patience is None else mode | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                if time.monotonic() >= deadline:
                    raise Busy("A query is still reading the lake; try again when it has ended.") from None
                time.sleep(0.01)
        yield
    finally:
        os.close(handle)


@contextmanager
def reading(lake: Path) -> Iterator[list[Path]]:
    """The batches, none of which goes away before the block ends."""
    if not (lake / BATCHES).is_dir():
        yield []
        return
    with _locked(lake / BATCHES, fcntl.LOCK_SH):
        yield batches(lake)


@contextmanager
def alone(lake: Path, patience: float = 60) -> Iterator[None]:
    """Keep readers out, so that batches can be taken away. Writers go on."""
    (lake / BATCHES).mkdir(parents=True, exist_ok=True)
    with _locked(lake / BATCHES, fcntl.LOCK_EX, patience):
        yield


@contextmanager
def staging(lake: Path) -> Iterator[Path]:
    """A private folder on the lake's filesystem. What killed writers left is removed when no writer is at work."""
    area = lake / STAGING
    area.mkdir(parents=True, exist_ok=True)
    try:
        with _locked(area, fcntl.LOCK_EX, patience=0):
            for left in area.iterdir():
                shutil.rmtree(left, ignore_errors=True)
    except Busy:
        pass
    with _locked(area, fcntl.LOCK_SH):
        folder = area / new_id()
        folder.mkdir()
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)


def add(draft: Path, table: str, file: Path) -> None:
    """Move a finished file into a draft batch, named by its digest."""
    (draft / table).mkdir(parents=True, exist_ok=True)
    _flush(file.rename(draft / table / f"{digest(file)}.parquet"))
    _flush(draft / table)


def publish(lake: Path, draft: Path, name: str | None = None) -> None:
    (lake / BATCHES).mkdir(exist_ok=True)
    _flush(draft)
    draft.rename(lake / BATCHES / (name or new_id()))
    _flush(lake / BATCHES)


def _flush(path: Path) -> None:
    handle = os.open(path, os.O_RDONLY)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)
