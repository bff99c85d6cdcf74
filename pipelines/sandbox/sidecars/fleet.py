"""The sidecars of one container."""

import re
import time
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from models.errors import NoVerdict
from models.sandbox import Completed
from pipelines.sandbox import services
from pipelines.sandbox.engines.box import Box
from pipelines.sandbox.images import base, layers
from pipelines.sandbox.limits import Limits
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
    stack: ExitStack


class Fleet(ExitStack):
    def __init__(self, yard: Yard, page: Box, limits: Limits, notes: list[str]) -> None:
        super().__init__()
        self.running: list[Sidecar] = []
        self._yard, self._page, self._limits, self._notes = yard, page, limits, notes

    def provide(self, name: str, version: str | None) -> Completed:
        """Start a well-known service by its name, or any image."""
        service = services.for_image(name)
        if not service:
            return self.start(Spec(name))
        if any(services.for_image(sidecar.spec.image) == service for sidecar in self.running):
            return Completed(exit_code=0, output="")
        image = name if ":" in name or "/" in name else service.image
        image = f"{image.partition(':')[0]}:{version}" if version else image
        return self.start(Spec(image, service.name, ((service.port, service.port),), service.env))

    def find(self, name: str) -> Sidecar | None:
        return next((one for one in self.running if name in (one.spec.name, one.box.id, *one.spec.aliases)), None)

    def start(self, spec: Spec) -> Completed:
        """It fails as `docker run` would, and raises NoVerdict where the sandbox is what falls short."""
        if len(self.running) >= MOST:
            raise unsupported(f"more than {MOST} services")
        image, config, usual = self._source(spec)
        inner = {port for _, port in spec.ports} or usual
        outer = {port for port, _ in spec.ports}
        if taken := (outer | inner) - self._silent(outer | inner, once=True):
            if not taken & outer:
                raise unsupported(f"two containers that each use port {min(taken)} inside")
            return Completed(exit_code=125, output=f"Bind for port {min(taken & outer)} failed: already allocated")
        stack = self.enter_context(ExitStack())
        env = [f"{name}={value}" for name, value in spec.env.items()]
        box = stack.enter_context(self._started(image, Env=env, **config))
        sidecar = Sidecar(replace(spec, name=spec.name or box.id[:12]), box, stack)
        self.running.append(sidecar)
        if not self._ready(box, inner):
            said = box.logs()
            self.remove(sidecar)
            return Completed(exit_code=1, output=said)
        self._publish(sidecar)
        return Completed(exit_code=0, output=box.logs())

    def remove(self, sidecar: Sidecar) -> None:
        self.running.remove(sidecar)
        sidecar.stack.close()

    def restart(self, sidecar: Sidecar) -> None:
        sidecar.box.stop()
        sidecar.box.start()
        self._ready(sidecar.box, {port for _, port in sidecar.spec.ports})

    @contextmanager
    def _started(self, image: str, **config: Any) -> Iterator[Box]:
        with self._yard.created(image, beside=self._page, **config) as box:
            box.start()
            self._limits.boxes.append(box)
            try:
                yield box
            finally:
                self._limits.boxes.remove(box)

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

    def _silent(self, ports: Collection[int], *, once: bool = False) -> set[int]:
        """Those of `ports` that nothing listens on, after waiting up to a second."""
        argv = ["bash", "-c", WAIT, "-", *(f"{port:04X}" for port in ports)]
        said = self._page.run(argv, env={"ONCE": "1" if once else ""}).output
        return {int(port, 16) for port in re.findall(r"\b[0-9A-F]{4}\b", said)}

    def _ready(self, box: Box, ports: set[int]) -> bool:
        deadline = time.monotonic() + READY_SECONDS
        while silent := self._silent(ports):
            if not box.inspect()["State"]["Running"]:
                return False
            if silent != ports:
                deadline = min(deadline, time.monotonic() + OTHER_PORTS_SECONDS)
            if time.monotonic() > deadline:
                if silent == ports:
                    raise NoVerdict(f"A service did not listen on port {min(ports)} within {READY_SECONDS} seconds.")
                break
        return True

    def _publish(self, sidecar: Sidecar) -> None:
        names = [name for name in (sidecar.spec.name, *sidecar.spec.aliases) if re.fullmatch(r"\w[\w.-]*", name)]
        # Sidecars share this file, and so find each other by name as they do under Compose.
        self._page.run(["bash", "-c", 'echo "127.0.0.1 $*" >>/etc/hosts', "-", *names])
        if moved := {outer: inner for outer, inner in sidecar.spec.ports if outer != inner}:
            script = Path(__file__).with_name("forward.py").read_text()
            command = [script, *(f"{outer}:{inner}" for outer, inner in moved.items())]
            forwarder = self._started(base.own(self._yard), Entrypoint=["python3", "-c"], Cmd=command)
            self._ready(sidecar.stack.enter_context(forwarder), set(moved))
