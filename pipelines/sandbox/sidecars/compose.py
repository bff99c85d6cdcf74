"""Read the services of a Compose file."""

import re
import shlex
from collections.abc import Mapping, Sequence
from graphlib import TopologicalSorter
from typing import Any

import yaml

from pipelines.sandbox.sidecars import spec
from pipelines.sandbox.sidecars.docker_run import ReadFile, env_file
from pipelines.sandbox.sidecars.spec import Spec, unsupported

FILES = ("compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml")
REFUSED = {
    "build": "an image built from a Dockerfile",
    "gpus": "a GPU",
    "runtime": "another container runtime, such as a GPU's",
    "devices": "a device of the host",
    "privileged": "a privileged container",
    "cap_add": "a privileged container",
    "extends": "Compose's `extends`",
    "secrets": "Compose's `secrets`",
    "configs": "Compose's `configs`",
}
VARIABLE = re.compile(r"\$(?:\$|(\w+)|\{(\w+)(?::?(?:-([^}]*)|\?[^}]*))?\})")


class Invalid(Exception):
    """Compose itself would refuse this, so it is the page's fault."""


def read(files: Sequence[str], names: Sequence[str], read_file: ReadFile) -> list[Spec]:
    """The services called `names`, or all, each after those that it depends on."""
    if len(files) > 1:
        raise unsupported("several Compose files merged")
    text = next((text for text in map(read_file, files or FILES) if text is not None), None)
    if text is None:
        raise Invalid(f"open {files[0]}: no such file" if files else "no configuration file provided: not found")
    values = env_file(read_file(".env"))
    try:
        # As text, because YAML 1.1 reads the ports 22:22 as one number.
        services = yaml.load(text, Loader=_Loader)["services"]
        needs: dict[str, list[str]] = {}
        waiting = list(names or (name for name, service in services.items() if not service.get("profiles")))
        while waiting:
            if (name := waiting.pop()) not in services:
                raise Invalid(f"no such service: {name}")
            if name not in needs:
                needs[name] = list(services[name].get("depends_on") or ())
                waiting += needs[name]
        return [_spec(name, services[name], values, read_file) for name in TopologicalSorter(needs).static_order()]
    except (yaml.YAMLError, KeyError, TypeError, AttributeError, ValueError, RecursionError) as error:
        raise Invalid(f"The Compose file is not valid: {type(error).__name__}: {error}") from error


class _Loader(yaml.SafeLoader):
    pass


for _kind in ("int", "float", "timestamp"):
    _Loader.add_constructor(f"tag:yaml.org,2002:{_kind}", lambda _, node: node.value)


def _spec(name: str, service: dict[str, Any], values: Mapping[str, str], read_file: ReadFile) -> Spec:
    def text(value: object) -> str:
        if isinstance(value, list | dict):
            raise TypeError(f"a {type(value).__name__} stands where text belongs")
        plain = str(value).lower() if isinstance(value, bool) else str(value)
        return VARIABLE.sub(lambda m: "$" if m[0] == "$$" else values.get(m[1] or m[2]) or m[3] or "", plain)

    def words(value: Any) -> tuple[str, ...]:
        return tuple(shlex.split(text(value)) if isinstance(value, str) else map(text, value or ()))

    _check(service)
    for mount in service.get("volumes") or ():
        spec.check_mount(f"{text(mount.get('source'))}:{text(mount['target'])}" if _long(mount) else text(mount))
    env: dict[str, str] = {}
    files = service.get("env_file") or []
    for file in files if isinstance(files, list) else [files]:
        env |= env_file(read_file(text(file["path"] if _long(file) else file)))
    listed = service.get("environment") or {}
    if _long(listed):
        listed = [f"{key}={text(value)}".replace("$", "$$") for key, value in listed.items() if value is not None]
    ports = (
        f"{text(port.get('published', ''))}:{text(port['target'])}" if _long(port) else text(port)
        for port in service.get("ports") or ()
    )
    return Spec(
        image=text(service["image"]),
        name=name,
        ports=spec.ports(ports),
        env=env | spec.variables(map(text, listed)),
        command=words(service.get("command")),
        entrypoint=words(service.get("entrypoint")),
        aliases=tuple(text(service[key]) for key in ("container_name", "hostname") if key in service),
        on_localhost=service.get("network_mode") == "host",
    )


def _long(entry: object) -> bool:
    return isinstance(entry, dict)


def _check(service: dict[str, Any]) -> None:
    for key, what in REFUSED.items():
        if service.get(key):
            raise unsupported(what)
    if service.get("deploy", {}).get("resources", {}).get("reservations", {}).get("devices"):
        raise unsupported("a GPU")
