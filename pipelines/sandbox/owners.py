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
SNAPSHOTS = "localhost/firstrun-snapshot"


@contextmanager
def owner(cache: Path, engine: Engine) -> Iterator[str]:
    """A new owner's name, once the leftovers of dead ones are gone."""
    folder = cache / "owners" / hashlib.sha256(engine.address.encode()).hexdigest()[:12]
    folder.mkdir(parents=True, exist_ok=True)
    for mark in folder.glob("*.owner"):
        with suppress(Timeout), FileLock(mark.with_suffix(".lock"), timeout=0):
            _release(engine, mark)
    mark = folder / f"{secrets.token_hex(6)}.owner"
    with FileLock(mark.with_suffix(".lock")):
        mark.touch()
        try:
            yield mark.stem
        finally:
            _release(engine, mark)


def _release(engine: Engine, mark: Path) -> None:
    """The mark stays if anything does, so that the next start tries again."""
    labelled = {"label": f"{LABEL}={mark.stem}"}
    with suppress(DockerException, OSError):
        # Newest first, because Podman keeps a container for as long as a sidecar shares its network.
        left = sorted(engine.api.containers(all=True, filters=labelled), key=lambda found: -found["Created"])
        removed = [Box(engine, found["Id"]).remove() for found in left]
        for image in engine.api.images(SNAPSHOTS, filters=labelled):
            for tag in image["RepoTags"]:
                engine.api.remove_image(tag, force=True)
        if all(removed):
            mark.unlink(missing_ok=True)
            mark.with_suffix(".lock").unlink(missing_ok=True)
