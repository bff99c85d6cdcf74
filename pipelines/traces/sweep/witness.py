"""The truth of a scenario, read from what its app was given when nothing traced it."""

from collections.abc import Iterator
from typing import Any

from models.sweep import Truth
from pipelines.traces.sweep.runner import Seen


def truth(seen: Seen) -> Truth:
    parts = list(_objects([seen.received, seen.aside]))
    usage = {name: count for part in parts for name, count in (part.get("usage") or {}).items() if count is not None}
    stopped = any(part.get("stop_reason") or part.get("finish_reason") for part in parts)
    bodies = [request["body"] for request in seen.requests]
    return Truth(
        status="ok" if stopped and not seen.exception else "error",
        exception=seen.exception,
        model=next((part["model"] for part in (*parts, *bodies) if part.get("model")), ""),
        spans=min(len(bodies), 1),  # An app makes one call, however often its SDK tries.
        **_counts(usage),
    )


def disagreement(stated: Truth, seen: Seen) -> str | None:
    if seen.crash or not seen.requests:
        return f"The untraced run did not reach the provider: {seen.crash or seen.exception}."
    claims = dict(stated)
    wrong = [f"{name} is {value}, not {claims[name]}" for name, value in truth(seen) if value != claims[name]]
    return f"In an untraced run, {'; '.join(wrong)}." if wrong else None


def _counts(usage: dict[str, Any]) -> dict[str, int]:
    if not usage:
        return {}
    if "prompt_tokens" in usage:
        read, written = usage.get("prompt_tokens_details", {}).get("cached_tokens") or 0, 0
        total, output = usage["prompt_tokens"], usage["completion_tokens"]
    else:
        read, written = usage.get("cache_read_input_tokens", 0), usage.get("cache_creation_input_tokens", 0)
        total, output = usage["input_tokens"] + read + written, usage["output_tokens"]
    return {"input_tokens": total, "output_tokens": output, "cache_read_tokens": read, "cache_write_tokens": written}


def _objects(value: object) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict):
        yield value
    for inner in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from _objects(inner)
