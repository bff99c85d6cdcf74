"""Who a container belongs to. A process holds a lock for as long as it lives, so a free lock marks leftovers."""

import hashlib
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from docker.errors import DockerException
from filelock import FileLock, Timeout

from pipelines.sandbox.engines.box import Box
from pipelines.sandbox.engines.engine import Engine

LABEL = "firstrun.owner"


@contextmanager
def owner(cache: Path, engine: Engine) -> Iterator[str]:
    """A new owner's name, once the leftovers of dead ones are gone."""
    sweep(cache, engine)
    mark = _folder(cache, engine) / f"{secrets.token_hex(6)}.owner"
    with FileLock(mark.with_suffix(".lock")):
        mark.touch()
        try:
            yield mark.stem
        finally:
            _release(engine, mark)


def sweep(cache: Path, engine: Engine) -> int:
    """Remove the containers of dead owners, and count them."""
    removed = 0
    for mark in _folder(cache, engine).glob("*.owner"):
        with suppress(Timeout), FileLock(mark.with_suffix(".lock"), timeout=0):
            removed += _release(engine, mark)
    return removed


def _folder(cache: Path, engine: Engine) -> Path:
    folder = cache / "owners" / hashlib.sha256(engine.address.encode()).hexdigest()[:12]
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def _release(engine: Engine, mark: Path) -> int:
    """The mark stays if any container does, so that the next start tries again."""
    try:
        found = engine.api.containers(all=True, filters={"label": f"{LABEL}={mark.stem}"})
    except (DockerException, OSError):
        return 0
    left = [Box(engine, each["Id"]) for each in found]
    # Podman keeps a container for as long as another shares its network, so it takes a second round.
    for _ in range(2):
        left = [box for box in left if not box.remove()]
    if not left:
        mark.unlink(missing_ok=True)
        mark.with_suffix(".lock").unlink(missing_ok=True)
    return len(found) - len(left)
