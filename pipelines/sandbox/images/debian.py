"""Build the equivalent of the official slim Python image from Debian's packages."""

import hashlib
import shutil
import subprocess
from pathlib import Path

from filelock import FileLock

from models.context import Context
from models.errors import BadInput, SandboxFailed
from pipelines.masking import mask_url_passwords
from pipelines.sandbox.engines.engine import Engine, engine_faults
from pipelines.sandbox.engines.podman import search_path

PYTHON = "3.11"
RECIPE = (
    "--variant=apt",
    "--include=python3,python3-pip,python3-venv,python-is-python3,ca-certificates,netbase,tzdata",
    '--aptopt=Acquire::Languages "none"',
    '--aptopt=Acquire::Retries "3"',
    "--dpkgopt=force-unsafe-io",
    *(f"--dpkgopt=path-exclude=/usr/share/{folder}/*" for folder in ("doc", "info", "locale", "man")),
    # The official image lets pip install into its Python.
    f"--dpkgopt=path-exclude=/usr/lib/python{PYTHON}/EXTERNALLY-MANAGED",
    # mmdebstrap copies these two from the host.
    '--customize-hook=rm -f "$1/etc/hostname" "$1/etc/resolv.conf"',
    "bookworm",
)
TAG = hashlib.sha256(repr(RECIPE).encode()).hexdigest()[:12]
REPOSITORY = "localhost/firstrun-base"
IMAGE = f"{REPOSITORY}:{TAG}"


def can_build(context: Context) -> bool:
    return shutil.which("mmdebstrap", path=context.environ.get("PATH", "")) is not None


def build(context: Context, engine: Engine) -> None:
    if not can_build(context):
        raise SandboxFailed("Building the base image needs mmdebstrap; install it, or let FirstRun pull an image.")
    if "@" in (context.apt_mirror or ""):
        raise BadInput("FIRSTRUN_APT_MIRROR is written into the image, so it cannot hold a password.")
    archive = _file_system(context, engine.about()["Arch"])
    with engine_faults("import the base image"):
        # Podman 4 ignores a tag that is given on its own.
        engine.api.import_image_from_file(str(archive), IMAGE)


def _file_system(context: Context, arch: str) -> Path:
    """Kept in the cache, so that a second engine only imports it."""
    archive = context.cache / "images" / f"base-{TAG}-{arch}.tar"
    archive.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(archive.with_suffix(".lock")):
        if archive.exists():
            return archive
        draft = archive.with_suffix(".draft")
        proxies = {name: value for name, value in context.environ.items() if name.lower().endswith("_proxy")}
        try:
            with draft.open("wb") as file:
                done = subprocess.run(
                    ["mmdebstrap", f"--architectures={arch}", *RECIPE, "-", *filter(None, [context.apt_mirror])],
                    env=proxies | {"PATH": search_path(context.environ)},
                    stdin=subprocess.DEVNULL,
                    stdout=file,
                    stderr=subprocess.PIPE,
                    text=True,
                    errors="replace",
                )
            if done.returncode:
                lines = done.stderr.splitlines() or ["it said nothing"]
                said = mask_url_passwords(next((line for line in lines if line.startswith("E:")), lines[-1]))
                raise SandboxFailed(f"mmdebstrap could not build the base image ({said}); mend that and try again.")
            draft.replace(archive)
        finally:
            draft.unlink(missing_ok=True)
    return archive
