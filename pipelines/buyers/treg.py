"""A company by its domain, from treg. Left alone it may spend $1 a call, so every call names its cap."""

import hashlib
from contextlib import suppress
from decimal import Decimal
from typing import Any

import httpx

from models.buyers import Company
from models.context import Endpoint
from models.errors import ServiceFailed
from pipelines.buyers import fields
from pipelines.judges import retries
from pipelines.judges.meter import Call, Meter

SERVICE, URL = "treg", "https://treg.to"
TIMEOUT = 60.0


def enrich(endpoint: Endpoint, meter: Meter, domain: str, cap_usd: Decimal, organization: str | None) -> Company | None:
    headers = {
        "X-Treg-Token": endpoint.key.get_secret_value(),
        "X-Treg-Route-Max-Cost": format(cap_usd, "f"),
        # A call that timed out and is made again within a day is not billed again.
        "Idempotency-Key": hashlib.sha256(f"firstrun {domain} {cap_usd}".encode()).hexdigest()[:32],
    } | ({"X-Treg-Org": organization} if organization else {})
    url = f"{(endpoint.url or URL).rstrip('/')}/call/treg.companies.enrich"

    def request() -> Company | None:
        with meter.call(SERVICE, "enrich", cap_usd) as call:
            try:
                reply = httpx.post(url, json={"domain": domain}, headers=headers, timeout=TIMEOUT)
            except (httpx.ConnectError, httpx.ConnectTimeout):
                call.refused()
                raise retries.Busy("treg could not be reached; check the network and its address.") from None
            except (httpx.InvalidURL, httpx.UnsupportedProtocol, httpx.LocalProtocolError, UnicodeError):
                call.refused()
                raise ServiceFailed("treg's token or address is malformed; check TREG_TOKEN and TREG_URL.") from None
            except httpx.HTTPError:
                raise ServiceFailed("treg did not answer in time; try again later.") from None
            return _company(reply, call, endpoint)

    return retries.patiently(request)


def _company(reply: httpx.Response, call: Call, endpoint: Endpoint) -> Company | None:
    body: Any = None
    with suppress(ValueError):
        body = reply.json()
    error = (
        None
        if reply.is_success
        else retries.answered(call, "treg", endpoint, reply.status_code, reply.headers, reply.text)
    )
    with suppress(KeyError, TypeError, ValueError):
        call.charge(Decimal(int(reply.headers.get("X-Treg-Cost-Micro") or body["_treg"]["charged_micro"])) / 10**6)
    if error:
        # A failure that may have been billed is not tried again.
        raise ServiceFailed(str(error)) if call.cost.usd else error
    if not isinstance(body, dict) or not isinstance(output := body.get("output", 0), dict | None):
        raise ServiceFailed("treg's reply cannot be read; try again later.")
    wanted = ("name", "industry", "employees", "founded", "location")
    return fields.company(SERVICE, **{name: (output or {}).get(name) for name in wanted})
