"""Mask secrets that nobody named, in a way that leaves JSON valid and every line in its place."""

import re
from collections.abc import Iterable
from functools import cache

import orjson

from pipelines.agents.tables import table
from pipelines.masking import MASK

SHORTEST_KNOWN = 8


@cache
def _patterns() -> tuple[list[re.Pattern[bytes]], list[re.Pattern[bytes]]]:
    rules = table("secrets")
    settings = [f"{name}(?:{'|'.join(rules['values'])})" for name in rules["names"]]
    exact, lower = rules["shapes"], [*rules["headers"], *settings]
    return [re.compile(rule.encode()) for rule in exact], [re.compile(rule.encode()) for rule in lower]


def masked(data: bytes, known: Iterable[str] = ()) -> bytes:
    for secret in sorted(known, key=len, reverse=True):
        if len(secret) >= SHORTEST_KNOWN:
            data = data.replace(orjson.dumps(secret)[1:-1], MASK.encode())
    spans = [
        found.span(found.lastindex or 0)
        for patterns, text in zip(_patterns(), (data, data.lower()), strict=True)
        for pattern in patterns
        for found in pattern.finditer(text)
    ]
    parts, done = [], 0
    for start, end in sorted(spans):
        if start >= done:
            parts += [data[done:start], MASK.encode()]
        done = max(done, end)
    return b"".join([*parts, data[done:]])


def masked_text(text: str, known: Iterable[str] = ()) -> str:
    return masked(text.encode(errors="replace"), known).decode(errors="replace")
