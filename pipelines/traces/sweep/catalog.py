"""The libraries, apps, behaviours and scenarios in `data/`."""

from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache

from packaging.version import InvalidVersion, Version

from models.base import Record
from models.errors import BadInput, NotFound
from models.sweep import Scenario, Truth
from pipelines.traces.tables import table


class Library(Record):
    name: str
    package: str
    also: tuple[str, ...] = ()
    repo: str
    wrappers: tuple[str, ...] = ()
    setup: dict[str, str]
    """For each API that it traces."""
    version: str | None = None


class Behaviour(Record):
    about: str
    cached: bool = True
    first: tuple[int, ...] = ()
    status: int | None = None
    breaks: str | None = None
    out_of_tokens: bool = False
    needs_stream: bool = False


@dataclass(frozen=True)
class App:
    api: str
    style: str
    mode: str
    code: str
    streams: bool = False
    tool: bool = False

    @property
    def model(self) -> str:
        return str(table("apps")[self.api]["model"])

    def supports(self, behaviour: Behaviour) -> bool:
        return self.streams or not behaviour.needs_stream


def library(typed: str) -> Library:
    """`NAME` or `NAME==VERSION`."""
    name, pinned, version = (part.strip() for part in typed.lower().partition("=="))
    if name not in (known := table("libraries")):
        raise NotFound(f"There is no library named {name!r}; choose from {', '.join(known)}, as NAME or NAME==VERSION.")
    try:
        return Library(**known[name], name=name, version=str(Version(version)) if pinned else None)
    except InvalidVersion:
        raise BadInput(f"{version!r} is not a version; write it as {name}==1.2.3.") from None


@cache
def apps() -> dict[str, App]:
    return {
        f"{api}.{style}.{mode}": App(api, style, mode, **fields)
        for api, about in table("apps").items()
        for mode in about["client"]
        for style, fields in about["styles"].items()
    }


@cache
def behaviours() -> dict[str, Behaviour]:
    return {name: Behaviour(**fields) for name, fields in table("behaviours").items()}


def scenarios() -> list[Scenario]:
    return [
        Scenario(app=app, behaviour=behaviour, truth=Truth(**{"model": apps()[app].model} | entry["truth"]))
        for entry in table("scenarios")["scenarios"]
        for app in entry["apps"]
        for behaviour in entry["behaviours"]
    ]


def pairs(traced: Library) -> list[str]:
    """Every scenario that there could be."""
    return [
        f"{name}/{doing}"
        for name, app in apps().items()
        for doing, behaviour in behaviours().items()
        if app.api in traced.setup and app.supports(behaviour)
    ]


def matches(name: str, patterns: list[str]) -> bool:
    return not patterns or any(fnmatchcase(name, f"*{pattern.lower()}*") for pattern in patterns)
