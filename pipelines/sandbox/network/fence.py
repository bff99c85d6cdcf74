"""Start a container behind the guard."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

from models.errors import NoVerdict
from models.sandbox import Completed
from pipelines.sandbox import addresses
from pipelines.sandbox.engines.box import Box
from pipelines.sandbox.images import base, layers
from pipelines.sandbox.network import guard
from pipelines.sandbox.network.link import local_pid
from pipelines.sandbox.yard import Yard

UNGUARDED = "This engine cannot keep a page away from this machine and its private network ({why})"


class Fence:
    def __init__(self, yard: Yard, *, local_page: bool, notes: list[str]) -> None:
        self._yard, self._local_page, self._notes = yard, local_page, notes
        if yard.link.kind == "host":
            self._go_without("it has no bridge network, so containers share the host's")

    @contextmanager
    def container(self, image: str, **config: Any) -> Iterator[Box]:
        with self._yard.idle(image, **config) as box:
            if self._yard.link.kind != "host" and (done := self._guard(box)).exit_code:
                self._go_without((done.output.strip().splitlines() or ["nft failed"])[0])
            yield box

    def _guard(self, box: Box) -> Completed:
        pid = local_pid(box)
        if pid and guard.enterable(self._yard.link, pid):
            return guard.nft(self._yard.link, pid, [self._rules(guard.names_of(pid))])
        with self._yard.idle(self._helper, beside=box, extra=["NET_ADMIN"]) as helper:
            return helper.run(["nft", self._rules(box.run(["cat", *guard.NAME_FILES], cwd="/").output)])

    @cached_property
    def _helper(self) -> str:
        return layers.add(self._yard, base.own(self._yard), layers.apt(["nftables"]))

    def _rules(self, names: str) -> str:
        on_host = [rule.port for rule in self._yard.admitted if rule.network.is_loopback]
        return guard.rules(addresses.closed_networks(), self._yard.admitted, on_host, names)

    def _go_without(self, why: str) -> None:
        said = UNGUARDED.format(why=why)
        if not self._local_page:
            raise NoVerdict(f"{said}, so it runs local files only; read the page and save it, or use Podman.")
        if f"{said}." not in self._notes:
            self._notes.append(f"{said}.")
            self._yard.say(f"{said}.")


def admitted(hosts: tuple[str, ...], urls: tuple[str, ...]) -> list[addresses.Allowed]:
    """What `--allow-host` names, and the ports of the configured indexes."""
    places = (f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}" for parts in map(urlsplit, urls))
    return [rule for entry in dict.fromkeys([*hosts, *places]) for rule in addresses.allowed(entry)]
