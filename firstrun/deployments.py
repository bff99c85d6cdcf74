"""The entry point of every deployment: `firstrun.deployments.NAME` is the flow NAME."""

import inspect
import sys
from pathlib import Path
from typing import Any

# Prefect puts the working folder first, where a user's models.py would hide ours.
_path = sys.path[:]
sys.path[:] = sorted(_path, key=lambda entry: Path(entry).resolve() == Path.cwd())
try:
    from prefect import Flow

    import business  # noqa: F401
    import pipelines  # noqa: F401
    from firstrun import settings
    from flows import catalog, orchestration
    from models.errors import FirstRunError
finally:
    sys.path[:] = _path


def __getattr__(name: str) -> "Flow[..., None]":
    chain = catalog.chains().get(name.replace("_", "-"))
    if chain is None:
        raise AttributeError(name)

    parameters = [each.replace(kind=each.POSITIONAL_OR_KEYWORD) for each in chain.parameters.values()]
    signature = inspect.Signature(parameters)

    def entry(*values: Any, **named: Any) -> None:
        given = signature.bind(*values, **named).arguments
        if fault := orchestration.fault_in(orchestration.run_chain(settings.context(), chain, given)):
            raise FirstRunError(fault)

    vars(entry)["__signature__"], entry.__name__ = signature, name
    return Flow(entry, name=chain.name, description=chain.about, validate_parameters=False, persist_result=False)
