"""Retries for the paid models. The SDKs' own are off, because the meter must see every request."""

import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import TypeVar

import httpx2

from models.context import Endpoint
from models.errors import ServiceFailed
from pipelines.judges.meter import Call
from pipelines.masking import mask

T = TypeVar("T")

PAUSES = (0.5, 2.0)
LONGEST_PAUSE = 20.0
OVERLOADED = (503, 529)


class Busy(ServiceFailed):
    def __init__(self, message: str, pause: float | None = None) -> None:
        super().__init__(message)
        self.pause = pause


def patiently(request: Callable[[], T]) -> T:
    for pause in PAUSES:
        try:
            return request()
        except Busy as busy:
            if (busy.pause or 0) > LONGEST_PAUSE:
                raise
            time.sleep(pause if busy.pause is None else busy.pause)
    return request()


def answered(
    call: Call, name: str, endpoint: Endpoint, status: int, headers: Mapping[str, str], detail: str
) -> ServiceFailed:
    """The error for an HTTP failure. After a timeout or a gateway's fault the work may still have been billed."""
    if (400 <= status < 500 and status != 408) or status in OVERLOADED:
        call.refused()
    if status in (401, 403):
        return ServiceFailed(f"{name} refused the key (HTTP {status}); check it, or unset it to go without.")
    said = " ".join(mask(detail, [endpoint.key.get_secret_value()]).split())[:200].rstrip(".")
    message = f"{name} answered HTTP {status}: {said}."
    return Busy(message, _pause(headers)) if status in (408, 409, 429) or status >= 500 else ServiceFailed(message)


def dropped(call: Call, name: str, error: Exception) -> ServiceFailed:
    if isinstance(error.__cause__, httpx2.ConnectError | httpx2.ConnectTimeout):
        call.refused()
        return Busy(f"{name} could not be reached; check the network and its address.")
    return Busy(f"The connection to {name} broke before it answered.")


def _pause(headers: Mapping[str, str]) -> float | None:
    with suppress(KeyError, ValueError):
        return max(0.0, float(headers["retry-after"]))
    return None
