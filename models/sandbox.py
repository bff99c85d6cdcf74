"""What a container is made of, and what comes back from it."""

from pathlib import Path
from typing import Literal

from pydantic import SecretStr

from models.base import Record


class Prerequisite(Record):
    """Something that is put into a new container before the page's first step."""

    kind: Literal["tool", "apt", "pypi", "npm", "python", "service"]
    """A command from the table of tools, a Debian package, a library, a Python version, or a backing service."""
    name: str
    version: str | None = None
    reason: str = ""


class SandboxOptions(Record):
    image: str | None = None
    python: str | None = None
    as_user: bool = False
    pre: bool = False
    local: tuple[Path, ...] = ()
    services: tuple[str, ...] = ()
    allow_hosts: tuple[str, ...] = ()
    trusted: bool = False
    memory_mb: int = 4096
    processes: int = 1024
    disk_mb: int = 10240
    seconds: int = 6 * 3600
    """A container ends itself after this long, even if FirstRun is gone."""


class Installed(Record):
    """A package found in the container after a run."""

    ecosystem: Literal["pypi", "npm"]
    name: str
    version: str
    local: bool = False
    """It is the build from `--local`."""


class Completed(Record):
    """The result of one of FirstRun's own commands in a container."""

    exit_code: int
    output: str


class Secret(Record):
    name: str
    value: SecretStr
