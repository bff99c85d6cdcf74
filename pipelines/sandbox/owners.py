"""Who a container belongs to. A process holds a lock for as long as it lives, so a free lock marks leftovers."""

import hashlib
import secrets
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from docker.errors import DockerException
from filelock import FileLock, Timeout

from pipelines.sandbox.engines.box import Box
from pipelines.sandbox.engines.engine import Engine, answering

LABEL = "firstrun.owner"
# An owner that ends in good order writes a line. One that is killed only closes the pipe.
UNLESS_DISMISSED = 'read -r _ || exec "$@"'


@contextmanager
def owner(cache: Path, engine: Engine) -> Iterator[str]:
    """A new owner's name, once the leftovers of dead ones are gone."""
    sweep(cache, engine)
    mark = _folder(cache, engine) / f"{secrets.token_hex(6)}.owner"
    with FileLock(mark.with_suffix(".lock")), _heir(engine, mark.stem):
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


@contextmanager
def _heir(engine: Engine, name: str) -> Iterator[None]:
    """A small shell that outlives a killed owner, and then runs this module to remove its containers."""
    certificates = [str(engine.certificates.absolute())] if engine.certificates else []
    with subprocess.Popen(
        ["/bin/sh", "-c", UNLESS_DISMISSED, "sh", sys.executable, "-m", __name__, name, engine.address, *certificates],
        cwd=Path(__file__).parents[2],  # where no module of the user's can stand in for ours
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ) as shell:
        try:
            yield
        finally:
            shell.communicate(b"\n")


def _release(engine: Engine, mark: Path) -> int:
    """The mark stays if any container does, so that the next start tries again."""
    try:
        removed, left = _remove(engine, mark.stem)
    except (DockerException, OSError):
        return 0
    if not left:
        mark.unlink(missing_ok=True)
        mark.with_suffix(".lock").unlink(missing_ok=True)
    return removed


def _remove(engine: Engine, name: str) -> tuple[int, int]:
    """How many of an owner's containers went, and how many stayed."""
    found = engine.api.containers(all=True, filters={"label": f"{LABEL}={name}"})
    left = [Box(engine, each["Id"]) for each in found]
    # Podman keeps a container for as long as another shares its network, so it takes a second round.
    for _ in range(2):
        left = [box for box in left if not box.remove()]
    return len(found) - len(left), len(left)


# The mark is left for the next start, since the engine may still be creating a container that the owner asked for.
if __name__ == "__main__" and (reached := answering(sys.argv[2], *map(Path, sys.argv[3:]))):
    _remove(reached, sys.argv[1])
