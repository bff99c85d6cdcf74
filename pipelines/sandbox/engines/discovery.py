"""Docker where one answers, else a private Podman service."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path

from models.context import Context
from models.errors import NoEngine
from pipelines.sandbox.engines import podman
from pipelines.sandbox.engines.engine import Engine, answering

SYSTEM_SOCKET = Path("/var/run/docker.sock")


def connect(context: Context) -> Engine:
    if context.engine != "podman" and (engine := _docker(context.environ)):
        return engine
    if context.engine == "docker":
        raise NoEngine("No Docker engine for Linux containers answers; start Docker, or unset FIRSTRUN_ENGINE.")
    if not podman.installed(context.environ):
        raise NoEngine("No container engine answers; start Docker (your user must be allowed to), or install Podman.")
    return podman.service(context)


def _docker(environ: Mapping[str, str]) -> Engine | None:
    folder = Path(environ.get("DOCKER_CONFIG") or Path(environ.get("HOME", "/"), ".docker"))
    chosen = _chosen(environ, folder)
    if chosen and chosen[0].startswith("ssh://"):
        raise NoEngine("FirstRun cannot reach Docker over ssh; forward its socket and set DOCKER_HOST to that.")
    if chosen:
        return answering(*chosen)
    # Docker Desktop on macOS and on Linux, and rootless Docker, may leave the system's socket out.
    sockets = [SYSTEM_SOCKET, folder / "run/docker.sock", folder / "desktop/docker.sock"]
    if runtime := environ.get("XDG_RUNTIME_DIR"):
        sockets.append(Path(runtime, "docker.sock"))
    return next(filter(None, (answering(f"unix://{path}") for path in sockets if path.is_socket())), None)


def _chosen(environ: Mapping[str, str], folder: Path) -> tuple[str, Path | None] | None:
    """The engine that the `docker` command would use, if it is not the default one, and its TLS files."""
    if address := environ.get("DOCKER_HOST"):
        secured = environ.get("DOCKER_TLS_VERIFY") and not address.startswith("unix:")
        return address, Path(environ.get("DOCKER_CERT_PATH") or folder) if secured else None
    try:
        name = environ.get("DOCKER_CONTEXT") or json.loads((folder / "config.json").read_bytes())["currentContext"]
        digest = hashlib.sha256(name.encode()).hexdigest()
        meta = json.loads((folder / "contexts/meta" / digest / "meta.json").read_bytes())
        address = meta["Endpoints"]["docker"]["Host"]
    except (OSError, ValueError, KeyError):
        return None
    certificates = folder / "contexts/tls" / digest / "docker"
    return address, certificates if certificates.is_dir() else None
