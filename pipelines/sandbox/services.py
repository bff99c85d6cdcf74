"""The well-known backing services."""

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from models.sandbox import Prerequisite
from pipelines.tables import tables_in

_table = tables_in(Path(__file__).with_name("data"))


@dataclass(frozen=True)
class Service:
    name: str
    port: int
    image: str
    names: tuple[str, ...] = ()
    env: dict[str, str] = field(default_factory=dict)
    apt: tuple[str, ...] = ()
    before: str = ""
    start: str = ""


@cache
def known() -> tuple[Service, ...]:
    return tuple(Service(name, **fields) for name, fields in _table("services").items())


def for_port(port: int) -> Prerequisite | None:
    name = next((service.name for service in known() if service.port == port), None)
    return Prerequisite(kind="service", name=name, reason=f"the page connects to port {port}") if name else None


def for_image(image: str) -> Service | None:
    """`redis`, `redis:7-alpine` and `valkey/valkey` are all Redis, but a vendor's own build of it is not."""
    *owners, name = image.lower().partition("@")[0].split("/")
    name = name.partition(":")[0]
    if owners and owners[-1] not in ("library", name) and "." not in owners[-1]:
        return None
    return next((service for service in known() if name in (service.name, *service.names)), None)
