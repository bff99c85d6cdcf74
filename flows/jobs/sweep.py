"""Sweep the newest release of each tracing library, unless it has been swept."""

from models.context import Context
from models.errors import FirstRunError, Unreachable
from models.job import Done, Skip

CRON = "0 7 * * 1"


def run(context: Context, *, libraries: str | None = None) -> Done:
    from flows import sweeps
    from pipelines.traces.sweep import catalog, environment
    from pipelines.traces.tables import table
    from reports import sweep as report

    named = libraries.replace(",", " ").split() if libraries else table("libraries")
    swept = sweeps.earlier(context, "SELECT library, version FROM sweeps WHERE whole")
    done, failures = [], []
    for library in [catalog.library(name) for name in named]:
        try:
            version = library.version or environment.newest(context, library)
            if {"library": library.name, "version": version} not in swept:
                done.append(sweeps.sweep(context, library.model_copy(update={"version": version}))[0])
        except FirstRunError as error:
            failures.append(error)
    if not (done or failures):
        raise Skip("no tracing library has a new release")
    if not done and all(isinstance(error, Unreachable) for error in failures):
        raise failures[0]
    return Done(
        summary=" ".join([*map(report.headline, done), *map(str, failures)]),
        exit_code=max((error.exit_code for error in failures), default=0),
        data={"sweeps": [sweep.model_dump(include={"id", "library", "version"}) for sweep in done]},
    )
