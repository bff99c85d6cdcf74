"""The switch that makes a paid call an error while a fix is being proven."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from models.errors import ModelCallInProof

# Not a global: one lane of a batch may be proving while another is still asking for a patch.
_proving = ContextVar("proving", default=False)


@contextmanager
def no_models() -> Iterator[None]:
    token = _proving.set(True)
    try:
        yield
    finally:
        _proving.reset(token)


def refuse_in_proof(service: str) -> None:
    if _proving.get():
        raise ModelCallInProof(f"FirstRun called {service} during a proof, which must need no model; report this bug.")
