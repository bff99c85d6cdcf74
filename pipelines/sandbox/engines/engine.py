"""A connection to Docker or Podman, through Docker's API."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import docker
from docker.errors import APIError, DockerException, NotFound, TLSParameterError
from docker.tls import TLSConfig
from requests import RequestException

from models.errors import NoEngine, SandboxFailed

PING_SECONDS = 10
# Importing or committing an image on a busy disk takes minutes.
CALL_SECONDS = 900


@dataclass
class Engine:
    api: docker.APIClient
    address: str
    name: str
    """`docker` or `podman`."""
    certificates: Path | None = None

    def about(self) -> dict[str, Any]:
        """Its `Version` and `Arch`. Podman asks the package manager to answer this, so a run does not."""
        with engine_faults("tell its version"):
            return dict(self.api.version())

    def image(self, name: str) -> dict[str, Any] | None:
        with engine_faults(f"look for the image {name}"):
            try:
                return dict(self.api.inspect_image(name))
            except NotFound:
                return None


def answering(address: str, certificates: Path | None = None) -> Engine | None:
    tls = _tls(certificates) if certificates else False
    try:
        with docker.APIClient(address, timeout=PING_SECONDS, tls=tls, version="1.41") as probe:
            probe.trust_env = False
            said = probe.get(f"{probe.base_url}/_ping", timeout=PING_SECONDS).headers
        if "Api-Version" not in said or said.get("Ostype", "linux") != "linux":
            return None
        api = docker.APIClient(address, timeout=CALL_SECONDS, tls=tls, version=said["Api-Version"])
    except (DockerException, OSError):
        return None
    api.trust_env = False
    return Engine(api, address, "podman" if "Libpod-Api-Version" in said else "docker", certificates)


def _tls(folder: Path) -> TLSConfig:
    pair = (str(folder / "cert.pem"), str(folder / "key.pem"))
    try:
        return TLSConfig(client_cert=pair, ca_cert=str(folder / "ca.pem"), verify=True)
    except TLSParameterError:
        raise NoEngine("Docker's TLS files are incomplete; they must be ca.pem, cert.pem and key.pem.") from None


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
