"""A key's spend behind a LiteLLM proxy, as a second limit beside the meter's."""

from decimal import Decimal

import httpx

from models.context import Endpoint
from models.errors import BudgetSpent, ServiceFailed
from models.money import dollars
from pipelines.traces.normalise import amount

NO_SUCH_ROUTE = (400, 404, 405, 501)


def in_front(endpoint: Endpoint) -> bool:
    """In doubt it is taken to be there, which refuses the call."""
    if not endpoint.url or httpx.URL(endpoint.url).host == "api.anthropic.com":
        return False
    if (reply := _get(endpoint, "key/info")).status_code not in NO_SUCH_ROUTE:
        return True
    # LiteLLM answers 404 for a key that it does not know, too.
    return reply.status_code == 404 and "alive" in _get(endpoint, "health/liveliness").text


def spend(endpoint: Endpoint) -> Decimal:
    reply = _get(endpoint, "key/info")  # Its body echoes the key, so no message quotes it.
    try:
        spent = amount(reply.raise_for_status().json()["info"]["spend"])
    except (httpx.HTTPError, ValueError, LookupError, TypeError):
        spent = None
    if spent is None:
        raise _unread(f"HTTP {reply.status_code}")
    return spent


def require_room(spent: Decimal, worst_usd: Decimal, limit: Decimal) -> None:
    if spent + worst_usd > limit:
        raise BudgetSpent(
            f"The key has spent {dollars(spent, 2)} at the LiteLLM proxy, and the next call could pass the limit of "
            f"{dollars(limit, 2)}; raise FIRSTRUN_LITELLM_LIMIT to go on."
        )


def _get(endpoint: Endpoint, path: str) -> httpx.Response:
    base = (endpoint.url or "").rstrip("/").removesuffix("/anthropic")
    try:
        return httpx.get(
            f"{base}/{path}", headers={"Authorization": f"Bearer {endpoint.key.get_secret_value()}"}, timeout=30
        )
    except httpx.HTTPError:
        raise _unread("no answer") from None


def _unread(why: str) -> ServiceFailed:
    return ServiceFailed(
        f"The key's spend could not be read at ANTHROPIC_BASE_URL ({why}), so no call was made; "
        "if that is no LiteLLM proxy, pass --no-litellm."
    )
