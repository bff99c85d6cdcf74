"""Exa's search, through the meter."""

import re
from decimal import Decimal
from typing import Any

import requests
from urllib3.exceptions import NewConnectionError

from models.context import Endpoint
from models.errors import ServiceFailed
from pipelines.judges import retries
from pipelines.judges.meter import Meter

SERVICE = "exa"
# List prices. What a result past the tenth costs is not known, so it is reserved as a search of its own would be.
SEARCH_USD, RESULTS_A_SEARCH, TEXT_USD = Decimal("0.007"), 10, Decimal("0.001")
TIMEOUT = 60.0


def search(endpoint: Endpoint, meter: Meter, purpose: str, query: str, results: int, **options: Any) -> list[Any]:
    """The SDK's results. `options` are its own, and with `contents=False` no page's text is paid for."""
    from exa_py import Exa

    client = Exa(endpoint.key.get_secret_value(), base_url=endpoint.url, timeout=TIMEOUT)
    texts = 0 if options.get("contents") is False else results
    worst = SEARCH_USD * -(-results // RESULTS_A_SEARCH) + TEXT_USD * texts

    def request() -> list[Any]:
        with meter.call(SERVICE, purpose, worst) as call:
            try:
                reply = client.search(query, num_results=results, **options)
            except (requests.ConnectionError, requests.Timeout) as error:
                if isinstance(getattr(next(iter(error.args), None), "reason", None), NewConnectionError):
                    call.refused()
                    raise retries.Busy("Exa could not be reached; check the network and its address.") from None
                # It may have been billed, so it is not sent again.
                raise ServiceFailed("Exa did not answer in time; try again later.") from None
            except (requests.RequestException, ValueError, KeyError, TypeError, AttributeError) as error:
                # The SDK gives the status only in its message.
                if status := re.search(r"status code (\d{3}):? ?(.*)", str(error), re.DOTALL):
                    raise retries.answered(call, "Exa", endpoint, int(status[1]), {}, status[2]) from None
                raise ServiceFailed("Exa's reply cannot be read; try again later.") from None
            if isinstance(total := getattr(reply.cost_dollars, "total", None), int | float):
                call.charge(Decimal(str(total)))
            return list(reply.results)

    return retries.patiently(request)
