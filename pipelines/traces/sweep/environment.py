"""A cached virtual environment for each version of a library."""

import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock
from packaging.version import Version
from uv import find_uv_bin

from models.context import Context
from models.errors import BadInput, Unreachable
from pipelines import evidence
from pipelines.masking import mask, mask_url_passwords
from pipelines.sandbox.network import indexes
from pipelines.traces.sweep.catalog import Library

READY = "packages.txt"
INSTALL_SECONDS = 900
PYTHON = "python{}.{}".format(*sys.version_info)


@dataclass(frozen=True)
class Environment:
    folder: Path
    version: str
    packages: tuple[str, ...]
    """What was asked for by name, as `name==version`."""

    @property
    def python(self) -> Path:
        return self.folder / "bin" / "python"

    @property
    def site(self) -> Path:
        return self.folder / "lib" / PYTHON / "site-packages"


def newest(context: Context, library: Library) -> str:
    """Resolved alone, because with the SDKs beside it a resolver may prefer an old release."""
    pinned = _uv(context, "pip", "compile", "-", "--no-deps", "--no-header", "--no-annotate", stdin=library.package)
    return pinned.strip().partition("==")[2]


@contextmanager
def opened(
    context: Context, library: Library, say: Callable[[str], None], fresh: bool = False
) -> Iterator[Environment]:
    version = library.version or _newest_or_cached(context, library, say)
    folder = _root(context) / f"{library.name}-{version}"
    names = [f"{library.package}=={version}", *(name.format(version=version) for name in library.also)]
    names += [*library.setup, "opentelemetry-sdk"]
    with FileLock(_root(context) / f"{folder.name}.lock"):
        if fresh or not ((folder / READY).exists() and (folder / "bin/python").exists()):
            say(f"Installing {library.package} {version}")
            _uv(context, "venv", "--clear", "--force", "--no-project", str(folder))
            # Wheels only, so that installing runs nobody's build script on the host.
            _uv(context, "pip", "install", "--only-binary", ":all:", *names, python=folder)
            evidence.write(folder / READY, _uv(context, "pip", "freeze", python=folder))
        asked = {name.partition("==")[0] for name in names}
        installed = (folder / READY).read_text("utf-8").split()
        yield Environment(folder, version, tuple(pin for pin in installed if pin.partition("==")[0] in asked))


def _root(context: Context) -> Path:
    (root := context.cache / "tracers" / PYTHON).mkdir(parents=True, exist_ok=True)
    return root


def _newest_or_cached(context: Context, library: Library, say: Callable[[str], None]) -> str:
    try:
        return newest(context, library)
    except Unreachable:
        ready = _root(context).glob(f"{library.name}-[0-9]*/{READY}")
        if not (cached := [path.parent.name.removeprefix(f"{library.name}-") for path in ready]):
            raise
        say("The package index did not answer, so the newest cached version is used.")
        return max(cached, key=Version)


def _uv(context: Context, *words: str, python: Path = Path(sys.executable), stdin: str = "") -> str:
    known = indexes.read(context.environ)
    environ = ({"UV_DEFAULT_INDEX": known.pip[0]} if known.pip else {}) | context.environ
    command = [
        find_uv_bin(),
        *words,
        "--python",
        str(python),
        "--cache-dir",
        str(_root(context) / "uv"),
        "--color=never",
    ]
    try:
        done = subprocess.run(
            command,
            env=environ,
            cwd=_root(context),
            input=stdin,
            capture_output=True,
            text=True,
            timeout=INSTALL_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise Unreachable(f"The package index did not answer within {INSTALL_SECONDS} s.") from None
    if not done.returncode:
        return done.stdout
    said = mask_url_passwords(
        mask(" ".join(re.sub(r"[×╰─▶│├]|Using Python.*", "", done.stderr).split()), known.passwords)
    )
    kind = BadInput if "No solution found" in said and "network was disabled" not in said else Unreachable
    raise kind(f"The library could not be installed: {said[:400].rstrip('.')}.")
