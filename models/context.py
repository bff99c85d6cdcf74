"""What `firstrun/` learns from the environment and hands down."""

from decimal import Decimal
from pathlib import Path
from typing import Literal

from pydantic import Field, SecretStr

from models.base import Money, Record


class Endpoint(Record):
    """An outside service whose key is set. With no `url`, its client's default address is used."""

    key: SecretStr
    url: str | None = None


class Endpoints(Record):
    anthropic: Endpoint | None = None
    typesafe: Endpoint | None = None
    exa: Endpoint | None = None
    firecrawl: Endpoint | None = None
    treg: Endpoint | None = None
    neatlogs: Endpoint | None = None
    neatlogs_api: Endpoint | None = None
    github: Endpoint | None = None

    def secrets(self) -> tuple[str, ...]:
        return tuple(endpoint.key.get_secret_value() for _, endpoint in self if endpoint)


class Context(Record):
    home: Path
    cache: Path
    endpoints: Endpoints = Endpoints()
    environ: dict[str, str] = Field(default={}, repr=False, exclude=True)
    """The process's variables without FirstRun's keys, for git, the engine and other programs on the host."""
    max_cost_usd: Money = Decimal("0.25")
    batch_budget_usd: Money = Decimal(5)
    model: str = "claude-sonnet-5-6"
    neatlogs_project: str | None = None
    treg_org: str | None = None
    webhook_url: SecretStr | None = None
    prefect_api_url: str | None = None
    litellm_limit_usd: Money = Decimal(15)
    team: bool = True
    engine: Literal["auto", "docker", "podman"] = "auto"
    pull: Literal["auto", "always", "never"] = "auto"
    apt_mirror: str | None = None

    @property
    def lake(self) -> Path:
        return self.home / "lake"
