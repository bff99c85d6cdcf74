"""Settings from the environment and `.env`. Flags override them in each command."""

import io
import os
import re
import shutil
from decimal import Decimal
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Annotated, Literal

import platformdirs
from dotenv import dotenv_values
from dotenv.parser import parse_stream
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
Dollars = Annotated[Decimal | None, BeforeValidator(lambda text: text.strip().removeprefix("$"))]


class Settings(BaseModel):
    """The fields of `Context` that a variable sets. One that is not set keeps the default given there."""

    home: Path = Field(platformdirs.user_data_path("firstrun"), alias="FIRSTRUN_HOME")
    cache: Path = Field(platformdirs.user_cache_path("firstrun"), alias="FIRSTRUN_CACHE")
    max_cost_usd: Dollars = Field(None, alias="FIRSTRUN_MAX_COST", ge=0)
    batch_budget_usd: Dollars = Field(None, alias="FIRSTRUN_BATCH_BUDGET", ge=0)
    model: str | None = Field(None, alias="FIRSTRUN_MODEL")
    team: bool | None = Field(None, alias="FIRSTRUN_TEAM")
    engine: Annotated[Literal["auto", "docker", "podman"] | None, ANY_CASE] = Field(None, alias="FIRSTRUN_ENGINE")
    pull: Annotated[Literal["auto", "always", "never"] | None, ANY_CASE] = Field(None, alias="FIRSTRUN_PULL")
    apt_mirror: str | None = Field(None, alias="FIRSTRUN_APT_MIRROR")
    webhook_url: SecretStr | None = Field(None, alias="FIRSTRUN_WEBHOOK_URL")
    litellm_limit_usd: Dollars = Field(None, alias="FIRSTRUN_LITELLM_LIMIT", ge=0)
    neatlogs_project: str | None = Field(None, alias="NEATLOGS_PROJECT_ID")
    treg_org: str | None = Field(None, alias="TREG_ORG")
    prefect_api_url: str | None = Field(None, alias="PREFECT_API_URL")


OWN_NAMES = {
    *(str(field.alias) for field in Settings.model_fields.values()),
    *chain(*ENDPOINTS.values()),
    *STORAGE.values(),
}


def env_file() -> Path:
    return Path(os.environ.get("FIRSTRUN_ENV_FILE") or ".env").expanduser()


def variables() -> dict[str, str]:
    """The environment over the `.env` file, without empty values."""
    return _read()[0]


def _read() -> tuple[dict[str, str], set[str]]:
    """The variables, and the names that only a file which may not set them gives.

    What was meant for such an address must not go to the public one.
    """
    saved = _saved(file := env_file())
    # Whoever wrote a repository could have your keys sent to an address of theirs. A key goes with its address.
    addresses = tuple(name for name in saved if name in ADDRESSES or name.startswith("PREFECT_"))
    addresses += tuple(key for key, url in ENDPOINTS.values() if key in saved and url in saved)
    ignored = addresses if addresses and _is_committed(file.absolute(), addresses) else ()
    values = {name: value for name, value in saved.items() if name not in ignored}
    values |= {name.upper(): value for name, value in os.environ.items() if value}
    return values, set(ignored) - values.keys()


def _saved(file: Path) -> dict[str, str]:
    if not file.is_file():
        if os.environ.get("FIRSTRUN_ENV_FILE"):
            raise NotFound(f"FIRSTRUN_ENV_FILE names {file}, which is not a file.")
        return {}
    lines = list(parse_stream(io.StringIO(decode(file.read_bytes()), newline=None)))
    # The file may be another program's too, so only a line that misses one of our settings, such as a cap, is refused.
    for line in lines:
        typed = (line.original.string.strip().partition("=")[0] if line.error else line.key or "").upper()
        if (line.error or typed not in OWN_NAMES) and (meant := OWN_NAMES.intersection(re.findall(r"\w+", typed))):
            raise BadInput(f"{file} has a line for {min(meant)} that cannot be read; write it as {min(meant)}=VALUE.")
    saved = dotenv_values(stream=io.StringIO("".join(line.original.string for line in lines if not line.error)))
    return {name.upper(): value for name, value in saved.items() if value}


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


def storage(url: str) -> dict[str, str]:
    """The options for a copy of the lake at `url`."""
    values, unplaced = _read()
    if url.lower().startswith("s3://") and "AWS_ENDPOINT_URL" in unplaced:
        raise BadInput("Only a .env that came with a repository sets AWS_ENDPOINT_URL; set it in the environment.")
    return {option: values[name] for option, name in STORAGE.items() if name in values}


def context() -> Context:
    values, unplaced = _read()
    try:
        settings = Settings.model_validate(values)
    except ValidationError as error:
        problem = error.errors()[0]
        raise BadInput(f"The setting {problem['loc'][0]}={problem['input']} is not valid: {problem['msg']}.") from None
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
