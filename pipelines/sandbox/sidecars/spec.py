"""What a page or a setting asks of one sidecar."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from models.errors import NoVerdict

MAPPING = r"(?:(?:\d+\.[\d.]+|\[.*\])?::?)?(?:(\d{1,5})(?:-\d+)?:)?(\d{1,5})(?:-(\d{1,5}))?(?:/(\w+))?"


@dataclass(frozen=True)
class Spec:
    image: str
    name: str = ""
    ports: tuple[tuple[int, int], ...] = ()
    """Each port of localhost, with the image's port that it leads to."""
    env: dict[str, str] = field(default_factory=dict)
    command: tuple[str, ...] = ()
    entrypoint: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    removed_when_stopped: bool = False
    on_localhost: bool = False
    """It is in the page's own network, where each of its ports is open and none is published."""


def unsupported(what: str) -> NoVerdict:
    return NoVerdict(f"The page needs {what}, which FirstRun's sandbox does not offer.")


def ports(published: Iterable[str]) -> tuple[tuple[int, int], ...]:
    """From `[address:][outer:]inner[/protocol]`, where a port may be a range.

    With no outer port the engine picks one, which a page cannot know, so nothing is published.
    """
    pairs: list[tuple[int, int]] = []
    for text in published:
        found = re.fullmatch(MAPPING, text)
        if not found:
            raise unsupported(f"the port mapping {text!r}")
        if found[1] and found[4] in (None, "tcp"):
            outer, inner = int(found[1]), int(found[2])
            pairs += [(outer + step, inner + step) for step in range(int(found[3] or inner) - inner + 1)]
    return tuple(pairs)


def variables(entries: Iterable[str]) -> dict[str, str]:
    return {name: value for name, equals, value in (entry.partition("=") for entry in entries) if equals}


def check_mount(mount: str) -> None:
    """A volume for data can be left out, as a sidecar is new each time. Files that go in cannot."""
    if "docker.sock" in mount or "podman.sock" in mount:
        raise unsupported("the engine's socket inside a container")
    source, _, rest = mount.partition(":")
    if named := re.search(r"(?:^|,)(?:target|dst|destination)=([^,]+)", mount):
        source, rest = "/" if "type=bind" in mount else "volume", named[1]
    from_host = rest and not re.fullmatch(r"\w[\w.-]*", source)
    if from_host and not re.search(r"^/var/lib/|/(data|storage|db)\b", rest):
        raise unsupported(f"its files mounted into a container ({mount})")
