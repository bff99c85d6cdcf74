"""A project's own settings: `firstrun.toml`, or `[tool.firstrun]` in `pyproject.toml`."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints, ValidationError

from models.config import PlanOptions, RunOptions
from models.errors import BadInput
from models.sandbox import SandboxOptions
from pipelines.pages import files
from pipelines.pages.load import REMOTE, split_target
from pipelines.text import decode

Text = Annotated[str, StringConstraints(min_length=1)]
Texts = Annotated[tuple[Text, ...], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)]


@dataclass(frozen=True)
class Job:
    targets: tuple[str, ...]
    options: RunOptions


class _Options(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, defer_build=True)

    image: Text | None = None
    python: Annotated[str, Field(strict=True)] | None = None
    as_user: bool = False
    services: Texts = ()
    values: dict[Text, str] = {}
    setup: Texts = ()
    skip: Texts = ()
    step_timeout: float = Field(RunOptions().step_timeout, gt=0)
    run_timeout: float = Field(RunOptions().run_timeout, gt=0)
    memory_mb: int = Field(SandboxOptions().memory_mb, ge=16)
    processes: int = Field(SandboxOptions().processes, ge=16)
    disk_mb: int = Field(SandboxOptions().disk_mb, ge=16)


class _Route(_Options):
    pages: Texts = Field(min_length=1)


class _Project(_Options):
    pages: Texts = ()
    routes: tuple[_Route, ...] = ()


def jobs(targets: list[str]) -> list[Job]:
    """The targets as one route, or with none, each page and route that the settings name."""
    local = [split_target(target)[0] for target in targets if not REMOTE.match(target)]
    folder, project = _find(files.locate(local[0]).parent if local else Path.cwd())
    project = project or _Project()
    if targets:
        route = _routes(folder, project).get(tuple(_anchored(target, Path.cwd()) for target in targets))
        # Someone else's page does not get this project's set-up.
        own = local or route or set(targets) <= set(project.pages)
        return [Job(tuple(targets), _options(project, route) if own else RunOptions())]
    if not (found := _listed(folder, project)):
        raise BadInput("Name a page (a file, a URL, pypi:NAME or npm:NAME), or list `pages` in firstrun.toml.")
    return found


def matrix(options: RunOptions) -> list[RunOptions]:
    """One for each Python that the options name."""
    pythons = dict.fromkeys((options.sandbox.python or "").replace(",", " ").split()) or [None]
    return [
        options.model_copy(update={"sandbox": options.sandbox.model_copy(update={"python": each})}) for each in pythons
    ]


def listed(root: Path) -> list[tuple[str, ...]] | None:
    """The pages and routes that the settings at the top of a repository name. None where it has no settings."""
    folder, project = _find(root)
    return None if project is None else [job.targets for job in _listed(folder, project)]


def _listed(folder: Path, project: _Project) -> list[Job]:
    routes = _routes(folder, project)
    pages = [page for pattern in project.pages for page in _expand(pattern, folder) if (page,) not in routes]
    alone = [Job((page,), _options(project, None)) for page in pages]
    return alone + [Job(targets, _options(project, route)) for targets, route in routes.items()]


def _routes(folder: Path, project: _Project) -> dict[tuple[str, ...], _Route]:
    return {tuple(_anchored(page, folder) for page in route.pages): route for route in project.routes}


def _anchored(target: str, folder: Path) -> str:
    return target if REMOTE.match(target) else str((folder / target).resolve())


def _expand(pattern: str, folder: Path) -> list[str]:
    if REMOTE.match(pattern) or "*" not in pattern or Path(pattern).is_absolute():
        return [_anchored(pattern, folder)]
    if found := sorted(folder.glob(pattern)):
        return [str(path) for path in found]
    raise BadInput(f"No file in {folder} matches the page {pattern!r} of the settings.")


def _find(start: Path) -> tuple[Path, _Project | None]:
    """The nearest settings at or above the folder, within its repository."""
    for folder in (start, *start.parents):
        for file in (folder / "firstrun.toml", folder / "pyproject.toml"):
            if file.is_file() and (table := _table(file)) is not None:
                return folder, _validated(table, file)
        if (folder / ".git").exists():
            break
    return start, None


def _table(file: Path) -> dict[str, Any] | None:
    text = decode(file.read_bytes())
    if file.name == "pyproject.toml" and "firstrun" not in text:
        return None
    try:
        table = tomllib.loads(re.sub(r"\r\n?", "\n", text))
    except tomllib.TOMLDecodeError as error:
        raise BadInput(f"{file} is not valid TOML: {error}.") from None
    tools = table.get("tool")
    nested: dict[str, Any] | None = tools.get("firstrun") if isinstance(tools, dict) else None
    return table if nested is None and file.name == "firstrun.toml" else nested


def _spelled(table: object) -> object:
    """`step-timeout` and `Step_Timeout` are `step_timeout`."""
    if isinstance(table, list):
        return [_spelled(each) for each in table]
    if not isinstance(table, dict):
        return table
    return {
        key.lower().replace("-", "_"): value if key.lower() == "values" else _spelled(value)
        for key, value in table.items()
    }


def _validated(table: dict[str, Any], file: Path) -> _Project:
    try:
        return _Project.model_validate(_spelled(table))
    except ValidationError as error:
        problem = error.errors()[0]
        name = ".".join(map(str, problem["loc"]))
        if problem["type"] == "extra_forbidden":
            raise BadInput(
                f"{file} has the unknown setting {name}; the settings are {', '.join(_Project.model_fields)}."
            ) from None
        raise BadInput(f"The setting {name} in {file} is not valid: {problem['msg']}.") from None


def _options(project: _Project, route: _Route | None) -> RunOptions:
    chosen = project.model_copy(update=route.model_dump(exclude_unset=True)) if route else project
    return RunOptions(
        plan=PlanOptions(values=project.values | chosen.values, skip=chosen.skip),
        sandbox=SandboxOptions(**chosen.model_dump(include=set(SandboxOptions.model_fields))),
        setup=chosen.setup,
        step_timeout=chosen.step_timeout,
        run_timeout=chosen.run_timeout,
    )
