"""Post a notice to the user's webhook. Its address is a secret, so no message names it."""

import html

import httpx
from pydantic import JsonValue, SecretStr

from models.errors import ServiceFailed


def post(url: SecretStr, text: str, fields: dict[str, JsonValue]) -> None:
    # Slack and its like show `text`, and read <!channel> in it as a mention.
    body = {"text": html.escape(text, quote=False), **fields}
    try:
        reply = httpx.post(url.get_secret_value(), json=body, timeout=15)
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise ServiceFailed(f"FIRSTRUN_WEBHOOK_URL could not be reached ({type(error).__name__}).") from None
    if not reply.is_success:
        raise ServiceFailed(f"FIRSTRUN_WEBHOOK_URL refused the notice with HTTP {reply.status_code}.")
