"""The package indexes and each configured service. A service's own words are not shown, as they may echo a key."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import httpx

from models.checkup import Finding
from models.context import Context, Endpoint
from models.errors import FirstRunError
from pipelines.pages import registries
from pipelines.tables import tables_in

TIMEOUT = 10
SAMPLES = {"pypi": "pypi:six", "npm": "npm:isarray"}


def check(context: Context) -> Iterator[Finding]:
    table = tables_in(Path(__file__).parent)("services")
    checks: list[Callable[[], Finding]] = [partial(_index, context, name) for name in SAMPLES]
    checks += [partial(_service, context, name, table[name], endpoint) for name, endpoint in context.endpoints]
    if context.prefect_api_url:
        health = f"{context.prefect_api_url.rstrip('/')}/health"
        checks.append(partial(_request, "prefect", "PREFECT_API_URL", "GET", health, {}, (401, 403)))
    with ThreadPoolExecutor(len(checks)) as pool:
        yield from pool.map(lambda ask: ask(), checks)


def _index(context: Context, name: str) -> Finding:
    try:
        registries.facts(context, SAMPLES[name])
    except FirstRunError as error:
        setting = "PIP_INDEX_URL" if name == "pypi" else "NPM_CONFIG_REGISTRY"
        remedy = f"Check the network, your proxy and {setting}."
        # A host with no npm can still run every page that needs it, since that happens in the container.
        return Finding(name=name, state="fault" if name == "pypi" else "warning", detail=str(error), remedy=remedy)
    return Finding(name=name, state="ok", detail="the index answers")


def _service(context: Context, name: str, known: dict[str, Any], endpoint: Endpoint | None) -> Finding:
    if endpoint is None:
        return Finding(name=name, state="unset", detail=f"optional; {known['variable']} is not set")
    key = endpoint.key.get_secret_value()
    headers = {known["key_header"]: key} if "key_header" in known else {"Authorization": f"Bearer {key}"}
    headers |= known.get("headers", {})
    if name == "neatlogs_api" and context.neatlogs_project:
        headers["x-project-id"] = context.neatlogs_project
    if name == "treg" and context.treg_org:
        headers["X-Treg-Org"] = context.treg_org
    url = (endpoint.url or known["url"]).rstrip("/").removesuffix(known["path"]) + known["path"]
    return _request(name, known["variable"], known.get("method", "GET"), url, headers, known.get("accepted", ()))


def _request(
    name: str, variable: str, method: str, url: str, headers: dict[str, str], accepted: tuple[int, ...]
) -> Finding:
    try:
        status = httpx.request(
            method, url, headers=headers, json={} if method == "POST" else None, timeout=TIMEOUT
        ).status_code
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        remedy = f"Check the network, the service's address and {variable}."
        return Finding(name=name, state="fault", detail=f"no answer ({type(error).__name__})", remedy=remedy)
    if status == 200 or status in accepted:
        return Finding(name=name, state="ok", detail="it answers")
    if status in (401, 402, 403):
        remedy = "Add credit to the account." if status == 402 else f"Set {variable} to a key that is valid."
        return Finding(name=name, state="fault", detail=f"HTTP {status}", remedy=remedy)
    remedy = "Try again later." if status == 429 or status >= 500 else "Check the service's address."
    return Finding(name=name, state="warning", detail=f"HTTP {status}", remedy=remedy)
