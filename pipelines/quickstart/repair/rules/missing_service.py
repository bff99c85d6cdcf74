"""A refused connection to the port of a well-known service."""

import re
from collections.abc import Iterator

from models.run import Repair
from pipelines.quickstart.scene import Scene
from pipelines.quickstart.tables import cue
from pipelines.sandbox import services

PORT = re.compile(r"(?::|\bport[ =]|', |PGSQL\.)(\d{4,5})\b")
STARTS = r"(?:docker|podman|service|systemctl)\b.*\b{name}|\b{name}\w*-server\b"


def refused_ports(scene: Scene) -> list[int]:
    refused = cue("refused").search(scene.output) or "PGSQL" in scene.output
    return list(dict.fromkeys(map(int, PORT.findall(scene.output[-4000:])))) if refused else []


def propose(scene: Scene) -> Iterator[Repair]:
    for port in refused_ports(scene):
        if (service := services.for_port(port)) and not _claims_to_start(scene, service.name):
            yield Repair(summary=f"Have {service.name} running on port {port}.", prerequisites=(service,))


def _claims_to_start(scene: Scene, name: str) -> bool:
    starts = re.compile(STARTS.format(name=re.escape(name)))
    composed = bool(re.search(rf"image:.*\b{re.escape(name)}", scene.composed))
    return composed or any(step.language == "shell" and starts.search(step.text) for step in scene.so_far)
