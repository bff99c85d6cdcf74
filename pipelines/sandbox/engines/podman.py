"""The private Podman service: one for each cache, shared by every FirstRun process, gone when it has been idle."""

import errno
import os
import resource
import secrets
import shutil
import subprocess
import time
from collections.abc import Mapping
from pathlib import Path
from socket import AF_UNIX
from socket import socket as Socket

from filelock import FileLock

from models.context import Context
from models.errors import NoEngine
from pipelines import evidence
from pipelines.sandbox.engines.engine import Engine, answering

SOCKET = "api.sock"
IDLE_SECONDS = 1800
START_SECONDS = 120
# What Podman needs to find its helpers, the user's session and a registry.
INHERITED = ("HOME", "XDG_RUNTIME_DIR", "DBUS_SESSION_BUS_ADDRESS", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY")


def search_path(environ: Mapping[str, str]) -> str:
    """Debian keeps runc and nft in sbin, which a user's PATH leaves out."""
    return f"{environ.get('PATH', os.defpath)}:/usr/sbin:/sbin"


def installed(environ: Mapping[str, str]) -> bool:
    return Path("/proc/self/ns").exists() and shutil.which("podman", path=environ.get("PATH")) is not None


def service(context: Context) -> Engine:
    folder = context.cache / "podman"
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    with FileLock(folder / "start.lock"):
        socket = _runtime_folder(folder) / SOCKET
        deadline = time.monotonic() + START_SECONDS
        # A service that is only slow must not be replaced: other runs are in the middle of talking to it.
        while _listening(socket):
            if engine := answering(f"unix://{socket}"):
                return engine
            if time.monotonic() > deadline:
                raise NoEngine(f"The Podman service on {socket} does not answer; end its process and try again.")
            time.sleep(0.1)
        return start(context, socket)[0]


def has_died(context: Context, engine: Engine) -> bool:
    """Whether `engine` is the private service, and is gone."""
    if engine.name != "podman" or not (context.cache / "podman").exists():
        return False
    socket = _runtime_folder(context.cache / "podman") / SOCKET
    return engine.address == f"unix://{socket}" and not _listening(socket)


def _listening(path: Path) -> bool:
    with Socket(AF_UNIX) as probe:
        probe.setblocking(False)
        return probe.connect_ex(str(path)) in (0, errno.EAGAIN)


def start(context: Context, socket: Path) -> tuple[Engine, subprocess.Popen[bytes]]:
    """Serve this cache's images and containers on `socket`."""
    folder = context.cache / "podman"
    runtime, log = _runtime_folder(folder), folder / "service.log"
    path = search_path(context.environ)
    evidence.write(folder / "containers.conf", _settings(path))
    environ = {name: value for name, value in context.environ.items() if name.upper() in INHERITED}
    places = ["--root", folder / "storage", "--runroot", runtime / "run", "--tmpdir", runtime / "tmp"]
    socket.unlink(missing_ok=True)
    with log.open("wb") as output:
        process = subprocess.Popen(
            ["podman", *map(str, places), "system", "service", f"--time={IDLE_SECONDS}", f"unix://{socket}"],
            env=environ | {"PATH": path, "CONTAINERS_CONF": str(folder / "containers.conf")},
            cwd="/",
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    deadline = time.monotonic() + START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        if socket.exists() and (engine := answering(f"unix://{socket}")):
            return engine, process
        time.sleep(0.02)
    process.kill()
    said = (log.read_text(errors="replace").strip().splitlines() or ["it said nothing"])[-1]
    raise NoEngine(f"Podman did not start ({said}); mend that, or start Docker.")


def _runtime_folder(folder: Path) -> Path:
    """A short path, as sockets need. Its name is kept in the cache, so a deleted cache gets a new service."""
    pointer = folder / "runtime"
    if not pointer.exists() or not pointer.read_text():
        parent = next(path for path in ("/run", f"/run/user/{os.getuid()}", "/tmp") if os.access(path, os.W_OK))
        pointer.write_text(f"{parent}/firstrun-{secrets.token_hex(4)}")
    runtime = Path(pointer.read_text())
    runtime.mkdir(mode=0o700, exist_ok=True)
    if runtime.lstat().st_uid != os.getuid():
        raise NoEngine(f"{runtime} belongs to another user; remove it, or set FIRSTRUN_CACHE to a folder of your own.")
    # Podman learns of a reboot by finding this folder empty, and not every machine empties it.
    boot, seen = Path("/proc/sys/kernel/random/boot_id").read_text(), runtime / "boot"
    if not seen.exists() or seen.read_text() != boot:
        for name in ("run", "tmp"):
            shutil.rmtree(runtime / name, ignore_errors=True)
        seen.write_text(boot)
    return runtime


def ulimits() -> dict[str, int]:
    """Podman's defaults can be above this machine's hard limits, and then no container starts."""
    return {"nofile": _at_most(resource.RLIMIT_NOFILE, 2**20), "nproc": _at_most(resource.RLIMIT_NPROC, 2**15)}


def _at_most(kind: int, wanted: int) -> int:
    hard = resource.getrlimit(kind)[1]
    return wanted if hard == resource.RLIM_INFINITY else min(hard, wanted)


def _settings(path: str) -> str:
    lines = ["[containers]", "http_proxy = false", 'base_hosts_file = "none"', 'log_driver = "k8s-file"']
    lines += ["[engine]", 'events_logger = "file"', 'lock_type = "file"']
    if shutil.which("runc", path=path):
        lines.append('runtime = "runc"')  # crun refuses hybrid cgroups
    if os.getuid() == 0:
        lines.append('cgroup_manager = "cgroupfs"')
    return "\n".join(lines) + "\n"
