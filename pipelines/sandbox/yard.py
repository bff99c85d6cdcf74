"""Where every container is made, so that none lacks its owner's label or its limits."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from models.context import Context
from models.sandbox import SandboxOptions
from pipelines.sandbox import owners
from pipelines.sandbox.addresses import Allowed
from pipelines.sandbox.engines import podman
from pipelines.sandbox.engines.box import Box
from pipelines.sandbox.engines.engine import Engine
from pipelines.sandbox.network.indexes import Indexes
from pipelines.sandbox.network.link import Link

# What apt, sudo and a service that drops to its own user need. Raw sockets would pass the network's rules by.
CAPABILITIES = (
    *("AUDIT_WRITE", "CHOWN", "DAC_OVERRIDE", "FOWNER", "FSETID", "KILL"),
    *("NET_BIND_SERVICE", "SETGID", "SETPCAP", "SETUID"),
)
# Bash reaps orphans, and as the first process it is deaf to a page's `kill`.
IDLE = "exec 3<> <(:); read -rt $0 -u 3"


@dataclass(frozen=True)
class Yard:
    context: Context
    engine: Engine
    owner: str
    options: SandboxOptions
    link: Link
    indexes: Indexes
    admitted: tuple[Allowed, ...]
    say: Callable[[str], None]

    def for_building(self) -> "Yard":
        """A page's limits are not those of the containers that build its image."""
        return replace(self, options=SandboxOptions())

    @contextmanager
    def created(
        self,
        image: str,
        *,
        beside: Box | None = None,
        volumes_of: Box | None = None,
        extra: Sequence[str] = (),
        **config: Any,
    ) -> Iterator[Box]:
        """A container that has not started. `beside` is one whose network it shares, and `extra` capabilities."""
        memory = self.options.memory_mb * 2**20
        ulimits = {"fsize": self.options.disk_mb * 2**20} | (podman.ulimits() if self.engine.name == "podman" else {})
        host = {
            "Memory": memory,
            "MemorySwap": memory,
            "PidsLimit": self.options.processes,
            "ShmSize": min(memory // 4, 2**30),
            "Ulimits": [{"Name": name, "Soft": most, "Hard": most} for name, most in ulimits.items()],
            "CapDrop": ["ALL"],
            "CapAdd": [*CAPABILITIES, *extra],
            "VolumesFrom": [volumes_of.id] if volumes_of else [],
            "LogConfig": {"Type": "json-file", "Config": {"max-size": "10m"}},
        } | ({"NetworkMode": f"container:{beside.id}"} if beside else self.link.settings())
        box = Box.create(
            self.engine, {"Image": image, "Labels": {owners.LABEL: self.owner}, "HostConfig": host} | config
        )
        try:
            yield box
        finally:
            box.remove()

    @contextmanager
    def idle(self, image: str, *, beside: Box | None = None, **config: Any) -> Iterator[Box]:
        """A running container that waits for commands, and ends itself at its time limit."""
        config |= {"Entrypoint": ["bash", "-c"], "Cmd": [IDLE, str(self.options.seconds)], "User": "0:0"}
        with self.created(image, beside=beside, **config) as box:
            box.start()
            if beside:
                yield box
            else:
                with self.link.connected(box):
                    yield box
