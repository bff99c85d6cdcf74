"""The network that a page's own containers share. The page reaches only the ports that it publishes from there."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from models.errors import NoVerdict, SandboxFailed
from pipelines.sandbox.engines.box import Box
from pipelines.sandbox.images import base
from pipelines.sandbox.network.fence import Fence
from pipelines.sandbox.yard import Yard

SOCKETS = "/sockets"


@dataclass(frozen=True)
class Backyard:
    network: Box
    """The container that holds the network."""
    gate: Box
    """A container in the page's network. Ports cross as Unix sockets, in a volume that only these two have."""
    shared: bool
    """The engine has no bridge, so both networks are the host's."""

    @contextmanager
    def published(self, ports: Iterable[tuple[int, int]]) -> Iterator[None]:
        ports = [(outer, inner) for outer, inner in dict(ports).items() if not (self.shared and outer == inner)]
        with (
            _forwarding(self.network, [f"{SOCKETS}/{outer}={inner}" for outer, inner in ports]),
            _forwarding(self.gate, [f"{outer}={SOCKETS}/{outer}" for outer, _ in ports]),
        ):
            yield


@contextmanager
def open_backyard(yard: Yard, fence: Fence, page: Box) -> Iterator[Backyard]:
    image = base.own(yard)
    with (
        fence.container(image, Volumes={SOCKETS: {}}) as network,
        yard.idle(image, beside=page, volumes_of=network) as gate,
    ):
        yield Backyard(network, gate, shared=yard.link.kind == "host")


@contextmanager
def _forwarding(box: Box, pairs: Sequence[str]) -> Iterator[None]:
    script = Path(__file__).with_name("forward.py").read_text()
    with closing(box.spawn(["python3", "-c", script, *pairs], tty=False)) as channel:
        if not channel.receive().startswith(b"listening"):
            raise NoVerdict("FirstRun could not publish the ports of a service.")
        try:
            yield
        finally:
            # Its end is waited for, since the next step may want the same port.
            with suppress(SandboxFailed):
                channel.send(b"\n")
                while channel.receive():
                    pass
