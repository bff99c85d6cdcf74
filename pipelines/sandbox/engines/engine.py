"""A connection to Docker or Podman, through Docker's API."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import docker
from docker.errors import APIError, DockerException, NotFound
from docker.tls import TLSConfig
from requests import RequestException

from models.errors import SandboxFailed

PING_SECONDS = 10
# Importing or committing an image on a busy disk takes minutes.
CALL_SECONDS = 900


@dataclass
class Engine:
    api: docker.APIClient
    address: str
    name: str
    """`docker` or `podman`."""
    version: str
    arch: str
    """As Debian spells it."""

    def image(self, name: str) -> dict[str, Any] | None:
        with engine_faults(f"look for the image {name}"):
            try:
                return dict(self.api.inspect_image(name))
            except NotFound:
                return None


def answering(address: str, tls: TLSConfig | None = None) -> Engine | None:
    try:
        api = docker.APIClient(address, timeout=PING_SECONDS, tls=tls or False, version=_api_version(address, tls))
        about = api.version()
    except (DockerException, OSError):
        return None
    if about.get("Os") != "linux":
        return None
    api.timeout = CALL_SECONDS
    podman = any("Podman" in part["Name"] for part in about.get("Components") or ())
    return Engine(api, address, "podman" if podman else "docker", about["Version"], about["Arch"])


def _api_version(address: str, tls: TLSConfig | None) -> str:
    # A ping names the version too, and costs Podman far less than the SDK's own question.
    with docker.APIClient(address, timeout=PING_SECONDS, tls=tls or False, version="1.41") as api:
        api.trust_env = False
        return str(api.get(f"{api.base_url}/_ping", timeout=PING_SECONDS).headers.get("Api-Version", "auto"))


@contextmanager
def engine_faults(doing: str) -> Iterator[None]:
    """Turn what the SDK raises into one sentence. `doing` completes "could not ..."."""
    try:
        yield
    except APIError as error:
        said = " ".join(str(error.explanation or error).split()).rstrip(".")
        if "no space left on device" in said.lower():
            raise OSError(errno.ENOSPC, said) from error
        raise SandboxFailed(f"The container engine could not {doing}: {said}.") from error
    except (DockerException, RequestException, ConnectionError) as error:
        raise SandboxFailed(f"The container engine stopped answering, so FirstRun could not {doing}.") from error
