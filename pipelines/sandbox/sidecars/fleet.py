"""The sidecars of one container."""

import re
import time
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from models.errors import NoVerdict
from models.sandbox import Completed
from pipelines.sandbox import services
from pipelines.sandbox.engines.box import Box
from pipelines.sandbox.images import base, layers
from pipelines.sandbox.limits import Limits
from pipelines.sandbox.network.fence import Fence
from pipelines.sandbox.sidecars.backyard import Backyard, open_backyard
from pipelines.sandbox.sidecars.spec import Spec, unsupported
from pipelines.sandbox.yard import Yard

READY_SECONDS = 120
# An image may use only some of the ports that are published for it.
OTHER_PORTS_SECONDS = 5
MOST = 16
WAIT = """for ((tick = 0; tick < 20; tick++)); do
    table=$(cat /proc/net/tcp /proc/net/tcp6 2>/dev/null); missing=
    for port; do [[ $table =~ :$port\\ 0+:0000\\ 0A ]] || missing+=" $port"; done
    [[ $missing && -z $ONCE ]] || break
    sleep 0.05
done; echo "$missing"
"""


@dataclass(frozen=True)
class Sidecar:
    spec: Spec
    box: Box
    listens: set[int]
    """Its own ports."""
    stack: ExitStack
    """Closing it removes the container."""
    published: ExitStack
    """Closing it frees the ports of the page's localhost."""

    def stop(self) -> None:
        self.published.close()
        self.box.stop()


class Fleet(ExitStack):
    def __init__(self, yard: Yard, fence: Fence, page: Box, limits: Limits, notes: list[str]) -> None:
        super().__init__()
        self.sidecars: list[Sidecar] = []
        self._yard, self._fence, self._page, self._limits, self._notes = yard, fence, page, limits, notes

    def provide(self, name: str, version: str | None) -> Completed:
        """Start a well-known service by its name, or any image."""
        service = services.for_image(name)
        if not service:
            return self.start(Spec(name, on_localhost=True))
        if any(services.for_image(sidecar.spec.image) == service for sidecar in self.sidecars):
            return Completed(exit_code=0, output="")
        image = name if ":" in name or "/" in name else service.image
        image = f"{image.partition(':')[0]}:{version}" if version else image
        return self.start(Spec(image, service.name, ((service.port, service.port),), service.env, on_localhost=True))

    def find(self, name: str) -> Sidecar | None:
        return next((one for one in self.sidecars if name in (one.spec.name, one.box.id, *one.spec.aliases)), None)

    def start(self, spec: Spec) -> Completed:
        """It fails as `docker run` would, and raises NoVerdict where the sandbox is what falls short."""
        if len(self.sidecars) >= MOST:
            raise unsupported(f"more than {MOST} services")
        image, config, usual = self._source(spec)
        inner, outer = {port for _, port in spec.ports} or usual, {port for port, _ in spec.ports}
        network = self._network(spec)
        if taken := _listening(self._page, outer):
            return Completed(exit_code=125, output=f"Bind for port {min(taken)} failed: already allocated")
        # A service on localhost would answer in this one's place, and hide that the page uses the wrong port.
        provided = {port for one in self.sidecars if one.spec.on_localhost for port in one.listens}
        if taken := inner & provided or _listening(network, inner):
            raise unsupported(f"two containers that each use port {min(taken)} inside")
        stack = self.enter_context(ExitStack())
        env = [f"{name}={value}" for name, value in spec.env.items()]
        box = stack.enter_context(self._yard.created(image, beside=network, Env=env, **config))
        stack.enter_context(self._limits.counting(box))
        sidecar = Sidecar(
            replace(spec, name=spec.name or box.id[:12]), box, inner, stack, stack.enter_context(ExitStack())
        )
        self.sidecars.append(sidecar)
        names = [name for name in (sidecar.spec.name, *spec.aliases) if re.fullmatch(r"\w[\w.-]*", name)]
        # Containers in one network share this file, and so find each other by name as they do under Compose.
        network.run(["bash", "-c", 'echo "127.0.0.1 $*" >>/etc/hosts', "-", *names])
        started, said = self._launch(sidecar), box.logs()
        if not started:
            self.remove(sidecar)
        return Completed(exit_code=0 if started else 1, output=said)

    def remove(self, sidecar: Sidecar) -> None:
        self.sidecars.remove(sidecar)
        sidecar.stack.close()

    def resume(self, sidecar: Sidecar) -> Completed:
        """Start one that was stopped."""
        if sidecar.box.running():
            return Completed(exit_code=0, output="")
        sidecar.published.close()
        started = self._launch(sidecar)
        return Completed(exit_code=0 if started else 1, output="" if started else sidecar.box.logs())

    @cached_property
    def _backyard(self) -> Backyard:
        return self.enter_context(open_backyard(self._yard, self._fence, self._page))

    def _network(self, spec: Spec) -> Box:
        return self._page if spec.on_localhost else self._backyard.network

    def _launch(self, sidecar: Sidecar) -> bool:
        """False if it ends before it listens."""
        sidecar.box.start()
        if not _ready(self._network(sidecar.spec), sidecar.box, sidecar.listens):
            return False
        if sidecar.spec.ports and not sidecar.spec.on_localhost:
            sidecar.published.enter_context(self._backyard.published(sidecar.spec.ports))
        return True

    def _source(self, spec: Spec) -> tuple[str, dict[str, Any], set[int]]:
        """The image, how to start it, and the ports that it usually listens on."""
        yard, service = self._yard, services.for_image(spec.image)
        config: dict[str, Any] = {"Cmd": list(spec.command)} if spec.command else {}
        if not re.fullmatch(r"[a-z0-9][\w./:@-]*", spec.image):
            raise unsupported(f"the image {spec.image!r}")
        if service and service.apt and not (spec.entrypoint or base.may_pull(yard) or yard.engine.image(spec.image)):
            recipe = layers.apt(service.apt)
            image = layers.add(yard, base.own(yard), replace(recipe, script=f"{service.before}\n{recipe.script}"))
            note = f"Debian's {service.apt[0]} stood in for the image {spec.image}, which may be another version."
            self._notes += [] if note in self._notes else [note]
            return image, {"Entrypoint": ["bash", "-c"], "Cmd": [service.start, "-", *spec.command]}, {service.port}
        exposed = (yard.engine.image(base.obtain(yard, spec.image)) or {})["Config"].get("ExposedPorts") or ()
        config |= {"Entrypoint": list(spec.entrypoint)} if spec.entrypoint else {}
        return spec.image, config, {int(port[:-4]) for port in exposed if port.endswith("/tcp")}


def _listening(network: Box, ports: set[int], *, wait: bool = False) -> set[int]:
    """Those of `ports` that something listens on. `wait` gives the others up to a second."""
    argv = ["bash", "-c", WAIT, "-", *(f"{port:04X}" for port in ports)]
    silent = network.run(argv, env={"ONCE": "" if wait else "1"}).output
    return ports - {int(port, 16) for port in re.findall(r"\b[0-9A-F]{4}\b", silent)}


def _ready(network: Box, box: Box, ports: set[int]) -> bool:
    deadline = time.monotonic() + READY_SECONDS
    while (open_ports := _listening(network, ports, wait=True)) != ports:
        if not box.running():
            return False
        if open_ports:
            deadline = min(deadline, time.monotonic() + OTHER_PORTS_SECONDS)
        if time.monotonic() > deadline:
            if not open_ports:
                raise NoVerdict(f"A service did not listen on port {min(ports)} within {READY_SECONDS} seconds.")
            break
    return True
