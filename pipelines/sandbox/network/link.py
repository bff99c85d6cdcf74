"""Give a container a network of its own, in the way that its engine allows."""

import os
import shutil
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from models.errors import SandboxFailed
from pipelines.sandbox.engines.box import Box
from pipelines.sandbox.engines.engine import Engine, engine_faults
from pipelines.sandbox.engines.podman import search_path
from pipelines.sandbox.network.indexes import HOST

# Where slirp4netns, and pasta when it is told to, show the host's loopback.
GATEWAY = "10.0.2.2"


@dataclass(frozen=True)
class Link:
    kind: Literal["slirp4netns", "pasta", "bridge", "attached", "host"]
    """`attached` is a slirp4netns that FirstRun starts, for a Docker without a bridge. `host` cannot be guarded."""
    path: str
    to_host: bool
    """Something on the host's loopback is allowed."""

    def settings(self) -> dict[str, Any]:
        mode = {
            "slirp4netns": f"slirp4netns:allow_host_loopback={str(self.to_host).lower()}",
            "pasta": f"pasta:--map-host-loopback,{GATEWAY}" if self.to_host else "pasta",
            "attached": "none",
        }.get(self.kind, self.kind)
        address = {"bridge": "host-gateway", "host": "127.0.0.1"}.get(self.kind, GATEWAY)
        return {"NetworkMode": mode, "ExtraHosts": [f"{HOST}:{address}"] if self.to_host else []}

    def program(self, name: str) -> str | None:
        return shutil.which(name, path=self.path)

    @contextmanager
    def connected(self, box: Box) -> Iterator[None]:
        if self.kind != "attached":
            yield
            return
        if (pid := local_pid(box)) is None:
            raise SandboxFailed("This Docker has no bridge network and is not on this machine; give it a bridge.")
        (ready, tell), (watch, alive) = os.pipe(), os.pipe()
        flags = ["--configure", "--mtu=65520", f"--ready-fd={tell}", f"--exit-fd={watch}"]
        argv = ["slirp4netns", *flags, *([] if self.to_host else ["--disable-host-loopback"]), str(pid), "tap0"]
        quiet: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        with (
            subprocess.Popen(argv, env={"PATH": self.path}, pass_fds=(tell, watch), start_new_session=True, **quiet),
            os.fdopen(ready, "rb") as told,
            os.fdopen(alive, "wb"),  # slirp4netns ends when this closes, so also when FirstRun is killed
        ):
            os.close(tell)
            os.close(watch)
            if not told.read(1):
                raise SandboxFailed("slirp4netns could not give the container a network; check /dev/net/tun.")
            yield


def choose(engine: Engine, environ: Mapping[str, str], *, to_host: bool) -> Link:
    path = search_path(environ)
    local = engine.address.startswith("unix:")
    slirp = local and shutil.which("slirp4netns", path=path)
    if engine.name == "podman":
        pasta = local and shutil.which("pasta", path=path)
        return Link("slirp4netns" if slirp else "pasta" if pasta else "bridge", path, to_host)
    with engine_faults("list its networks"):
        if any(network["Name"] == "bridge" for network in engine.api.networks()):
            return Link("bridge", path, to_host)
    return Link("attached" if slirp and os.geteuid() == 0 else "host", path, to_host)


def local_pid(box: Box) -> int | None:
    """The container's first process, if it is on this machine and has a network other than this process's."""
    pid = int(box.inspect()["State"]["Pid"])
    with suppress(OSError):
        # An engine in a virtual machine reports a number that means another process here.
        if box.id in Path(f"/proc/{pid}/mountinfo").read_text():
            return None if Path(f"/proc/{pid}/ns/net").samefile("/proc/thread-self/ns/net") else pid
    return None
