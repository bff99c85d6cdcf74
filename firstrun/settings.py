"""Settings from the environment and `.env`. Flags override them in each command."""

import io
import os
import shutil
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Annotated, Literal

import platformdirs
from dotenv import dotenv_values
from pydantic import BaseModel, BeforeValidator, Field, SecretStr, ValidationError

from models.context import Context, Endpoint, Endpoints
from models.errors import BadInput, NotFound
from models.sandbox import Secret
from pipelines.text import decode

# The variables that hold each service's key and address.
ENDPOINTS = {
    "anthropic": ("ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL"),
    "typesafe": ("TYPESAFE_API_KEY", "TYPESAFE_BASE_URL"),
    "exa": ("EXA_API_KEY", "EXA_BASE_URL"),
    "firecrawl": ("FIRECRAWL_API_KEY", "FIRECRAWL_API_URL"),
    "treg": ("TREG_TOKEN", "TREG_URL"),
    "neatlogs": ("NEATLOGS_API_KEY", "NEATLOGS_ENDPOINT"),
    "neatlogs_api": ("NEATLOGS_TOKEN", "NEATLOGS_HOST"),
    "github": ("GITHUB_TOKEN", "GITHUB_API_URL"),
}
STORAGE = {
    "endpoint_url": "AWS_ENDPOINT_URL",
    "key": "AWS_ACCESS_KEY_ID",
    "secret": "AWS_SECRET_ACCESS_KEY",
    "token": "AWS_SESSION_TOKEN",
}
ADDRESSES = {url for _, url in ENDPOINTS.values()} | {"FIRSTRUN_WEBHOOK_URL", "FIRSTRUN_APT_MIRROR", "AWS_ENDPOINT_URL"}
ANY_CASE = BeforeValidator(lambda text: text.strip().lower())


class Settings(BaseModel):
    """The fields of `Context` that a variable sets. One that is not set keeps the default given there."""

    home: Path = Field(platformdirs.user_data_path("firstrun"), alias="FIRSTRUN_HOME")
    cache: Path = Field(platformdirs.user_cache_path("firstrun"), alias="FIRSTRUN_CACHE")
    max_cost_usd: Decimal | None = Field(None, alias="FIRSTRUN_MAX_COST", ge=0)
    batch_budget_usd: Decimal | None = Field(None, alias="FIRSTRUN_BATCH_BUDGET", ge=0)
    model: str | None = Field(None, alias="FIRSTRUN_MODEL")
    team: bool | None = Field(None, alias="FIRSTRUN_TEAM")
    engine: Annotated[Literal["auto", "docker", "podman"] | None, ANY_CASE] = Field(None, alias="FIRSTRUN_ENGINE")
    pull: Annotated[Literal["auto", "always", "never"] | None, ANY_CASE] = Field(None, alias="FIRSTRUN_PULL")
    apt_mirror: str | None = Field(None, alias="FIRSTRUN_APT_MIRROR")
    webhook_url: SecretStr | None = Field(None, alias="FIRSTRUN_WEBHOOK_URL")
    litellm_limit_usd: Decimal | None = Field(None, alias="FIRSTRUN_LITELLM_LIMIT", ge=0)
    neatlogs_project: str | None = Field(None, alias="NEATLOGS_PROJECT_ID")
    treg_org: str | None = Field(None, alias="TREG_ORG")
    prefect_api_url: str | None = Field(None, alias="PREFECT_API_URL")


def variables() -> dict[str, str]:
    """The environment over the `.env` file, without empty values."""
    saved, ignored = _saved()
    taken = {name: value for name, value in saved.items() if name not in ignored}
    return taken | {name.upper(): value for name, value in os.environ.items() if value}


def _saved() -> tuple[dict[str, str], tuple[str, ...]]:
    """The file's values, and the names of those that it may not set."""
    named = os.environ.get("FIRSTRUN_ENV_FILE")
    file = Path(named or ".env").expanduser()
    if named and not file.is_file():
        raise NotFound(f"FIRSTRUN_ENV_FILE names {file}, which is not a file.")
    saved = dotenv_values(stream=io.StringIO(decode(file.read_bytes()), newline=None)) if file.is_file() else {}
    values = {name.upper(): value for name, value in saved.items() if value}
    # Whoever wrote a repository could have your keys sent to an address of theirs. A key goes with its address.
    addresses = tuple(name for name in values if name in ADDRESSES or name.startswith("PREFECT_"))
    addresses += tuple(key for key, url in ENDPOINTS.values() if key in values and url in values)
    return values, addresses if addresses and _is_committed(file.absolute(), addresses) else ()


@cache
def _is_committed(file: Path, addresses: tuple[str, ...]) -> bool:
    from firstrun import output
    from pipelines.git import Git

    if not shutil.which("git"):
        return False
    listed = Git(file.parent, os.environ).attempt("ls-files", "--", file.name)
    # Git will not look into another user's repository, such as a checkout that is mounted in a container.
    committed = bool(listed.stdout) or b"safe.directory" in listed.stderr
    if committed:
        names = ", ".join(addresses)
        output.progress(f"{file} came with a repository, so these are taken only from the environment: {names}.")
    return committed


def _unplaced(values: dict[str, str]) -> set[str]:
    """What is ignored and not set otherwise. What was meant for such an address must not go to the public one."""
    return set(_saved()[1]) - values.keys()


def storage(url: str) -> dict[str, str]:
    """The options for a copy of the lake at `url`."""
    values = variables()
    if url.lower().startswith("s3://") and "AWS_ENDPOINT_URL" in _unplaced(values):
        raise BadInput("Only a .env that came with a repository sets AWS_ENDPOINT_URL; set it in the environment.")
    return {option: values[name] for option, name in STORAGE.items() if name in values}


def context() -> Context:
    values = variables()
    try:
        settings = Settings.model_validate(values)
    except ValidationError as error:
        problem = error.errors()[0]
        raise BadInput(f"The setting {problem['loc'][0]} is not valid: {problem['msg']}.") from None
    unplaced = _unplaced(values)
    endpoints = {
        service: Endpoint(key=SecretStr(values[key]), url=values.get(url))
        for service, (key, url) in ENDPOINTS.items()
        if key in values and url not in unplaced
    }
    keys = {key for key, _ in ENDPOINTS.values()}
    return Context(
        **settings.model_dump(exclude_none=True, exclude={"home", "cache"}),
        home=settings.home.expanduser().absolute(),
        cache=settings.cache.expanduser().absolute(),
        endpoints=Endpoints(**endpoints),
        environ={name: value for name, value in os.environ.items() if name not in keys},
    )


def secrets(names: list[str]) -> tuple[Secret, ...]:
    """The values of the variables that `--secret` names."""
    values = variables()
    if missing := [name for name in names if name.upper() not in values]:
        raise BadInput(f"--secret {missing[0]} names no variable; set it in the environment or in .env.")
    return tuple(Secret(name=name, value=SecretStr(values[name.upper()])) for name in names)
