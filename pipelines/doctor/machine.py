"""Python, git, disk space, the engine and the image."""

import platform
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from models.checkup import Finding
from models.context import Context
from models.errors import FirstRunError
from pipelines.sandbox.engines.discovery import connect
from pipelines.sandbox.images import base, debian

GIGABYTE = 10**9
NEEDED, COMFORTABLE = 1, 10


def check(context: Context) -> Iterator[Finding]:
    # The installer has already refused a Python that FirstRun does not run on.
    yield Finding(name="python", state="ok", detail=platform.python_version())
    yield _git(context)
    yield _disk("home", context.home, "FIRSTRUN_HOME")
    yield _disk("cache", context.cache, "FIRSTRUN_CACHE")
    yield from _engine(context)


def _git(context: Context) -> Finding:
    if not (git := shutil.which("git", path=context.environ.get("PATH"))):
        return Finding(name="git", state="fault", detail="not found", remedy="Install git: patches and audits need it.")
    return Finding(
        name="git", state="ok", detail=subprocess.run([git, "--version"], capture_output=True, text=True).stdout.strip()
    )


def _disk(name: str, folder: Path, variable: str) -> Finding:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        return Finding(
            name=name,
            state="fault",
            detail=f"{folder}: {error.strerror}",
            remedy=f"Set {variable} to a folder that you can write to.",
        )
    free = shutil.disk_usage(folder).free / GIGABYTE
    detail = f"{folder}, {free:.1f} GB free"
    if free >= COMFORTABLE:
        return Finding(name=name, state="ok", detail=detail)
    remedy = f"Free some space with `firstrun clean` and `firstrun image remove`, or move {variable}."
    return Finding(name=name, state="fault" if free < NEEDED else "warning", detail=detail, remedy=remedy)


def _engine(context: Context) -> Iterator[Finding]:
    try:
        engine = connect(context)
        yield Finding(name="engine", state="ok", detail=f"{engine.name} {engine.about()['Version']}")
        image = next(filter(engine.image, (debian.IMAGE, base.OFFICIAL.format(debian.PYTHON))), None)
    except FirstRunError as error:
        yield Finding(name="engine", state="fault", detail="none answers", remedy=str(error))
        return
    if image:
        yield Finding(name="image", state="ok", detail=image)
    else:
        remedy = "The first run builds or pulls it; `firstrun image build` does that now."
        yield Finding(name="image", state="warning", detail="no base image yet", remedy=remedy)
