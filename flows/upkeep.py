"""Sync the lake, and remove what is old and can be done without."""

import shutil
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from flows.loading import healing, load_pending
from models.context import Context
from models.errors import BadInput, NoEngine
from warehouse import store, sync, upkeep

DAY = 86_400


def sync_lake(context: Context, url: str, storage: Mapping[str, Any], *, pull: bool) -> sync.Copied:
    if Path(url).expanduser().resolve().is_relative_to(context.lake.resolve()):
        raise BadInput(f"{url} is inside the lake itself; name another place.")
    load_pending(context)
    if not pull:
        return healing(context, lambda: sync.push(context.lake, url, storage))
    copied = healing(context, lambda: sync.pull(context.lake, url, storage))
    upkeep.write_views(context.lake)
    return copied


@dataclass(frozen=True)
class Cleaned:
    paths: list[Path]
    bytes: int
    containers: int


def clean(context: Context, days: int, *, dry_run: bool) -> Cleaned:
    """Evidence and the lake's rows are never touched."""
    candidates = (
        *(context.cache / "crashes").glob("*.log"),
        *(context.home / "prefect").glob("*.log"),
        *(context.lake / store.SET_ASIDE).glob("*"),
    )
    old = [path for path in candidates if path.stat().st_mtime <= time.time() - days * DAY]
    size = sum(file.stat().st_size for path in old for file in (path, *path.rglob("*")) if file.is_file())
    if not dry_run:
        for path in old:
            shutil.rmtree(path) if path.is_dir() else path.unlink()
    return Cleaned(old, size, 0 if dry_run else _remove_containers(context))


def _remove_containers(context: Context) -> int:
    from pipelines.sandbox import owners
    from pipelines.sandbox.engines.discovery import connect

    try:
        engine = connect(context)
    except NoEngine:
        return 0
    return owners.sweep(context.cache, engine)
