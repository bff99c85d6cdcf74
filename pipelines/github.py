"""A question to GitHub's API."""

import httpx

from models.context import Endpoint

URL, TIMEOUT = "https://api.github.com", 30


def get(endpoint: Endpoint, path: str, **query: str) -> httpx.Response:
    headers = {"Authorization": f"Bearer {endpoint.key.get_secret_value()}"}
    return httpx.get(f"{(endpoint.url or URL).rstrip('/')}/{path}", params=query, headers=headers, timeout=TIMEOUT)
