"""The flows: each module in `flows/jobs/`, and `nightly`, which chains them. Nothing here imports Prefect."""

import importlib
import inspect
import pkgutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from flows import jobs
from models.errors import BadInput, NotFound
from models.job import Done

NIGHTLY = "nightly"


@dataclass(frozen=True)
class Job:
    name: str
    about: str
    run: Callable[..., Done]
    place: int | None
    """In `nightly`."""
    reads: tuple[str, ...]
    cron: str | None

    @property
    def parameters(self) -> dict[str, inspect.Parameter]:
        return dict(list(inspect.signature(self.run, eval_str=True).parameters.items())[1:])


@dataclass(frozen=True)
class Chain:
    """A flow: its jobs in order. A parameter whose name an earlier job has taken is called JOB_NAME."""

    name: str
    about: str
    jobs: tuple[Job, ...]
    cron: str | None = None

    @property
    def parameters(self) -> dict[str, inspect.Parameter]:
        return {name: parameter.replace(name=name) for name, (_, parameter) in self._owners().items()}

    def _owners(self) -> dict[str, tuple[Job, inspect.Parameter]]:
        owners: dict[str, tuple[Job, inspect.Parameter]] = {}
        for job in self.jobs:
            for name, parameter in job.parameters.items():
                owners[f"{job.name.replace('-', '_')}_{name}" if name in owners else name] = (job, parameter)
        return owners

    def arguments(self, given: Mapping[str, object]) -> dict[str, dict[str, Any]]:
        """Each job's arguments, in their types."""
        if unknown := given.keys() - self.parameters.keys():
            takes = ", ".join(self.parameters) or "none"
            raise BadInput(f"The flow {self.name} has no parameter {min(unknown)!r}; it takes {takes}.")
        arguments: dict[str, dict[str, Any]] = {job.name: {} for job in self.jobs}
        for name, value in given.items():
            job, parameter = self._owners()[name]
            arguments[job.name][parameter.name] = _typed(parameter, value)
        return arguments


def _typed(parameter: inspect.Parameter, value: object) -> Any:
    try:
        typed = TypeAdapter(parameter.annotation).validate_python(value)
    except ValidationError as error:
        raise BadInput(f"{parameter.name}={value} is not valid: {error.errors()[0]['msg']}.") from None
    return typed.expanduser().absolute() if isinstance(typed, Path) else typed


def _job(name: str) -> Job:
    module = importlib.import_module(f"{jobs.__name__}.{name}")
    declared = vars(module).get
    about = (module.__doc__ or "").partition("\n")[0]
    return Job(name.replace("_", "-"), about, module.run, declared("NIGHTLY"), declared("READS", ()), declared("CRON"))


def chains() -> dict[str, Chain]:
    every = [_job(found.name) for found in pkgutil.iter_modules(jobs.__path__)]
    stages = sorted((job for job in every if job.place is not None), key=lambda job: job.place or 0)
    nightly = Chain(NIGHTLY, f"Run every stage: {', '.join(job.name for job in stages)}.", tuple(stages))
    return {NIGHTLY: nightly} | {job.name: Chain(job.name, job.about, (job,), job.cron) for job in every}


def find(name: str) -> Chain:
    every = chains()
    if chain := every.get(name.lower().replace("_", "-")):
        return chain
    raise NotFound(f"There is no flow named {name!r}; choose from {', '.join(every)}.")
