"""Read a model call out of a span, whichever tracer wrote it."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from decimal import Decimal
from typing import Any

from models.trace import COUNTS, Span, Usage
from pipelines.traces.tables import table

LARGEST = 10**15


def first(attributes: Mapping[str, Any], names: Iterable[str]) -> str | None:
    for name in names:
        if (value := attributes.get(name)) is not None and value != "":
            return str(value)
    return None


def amount(text: object) -> Decimal | None:
    """None for what can be no count and no price."""
    with suppress(ArithmeticError):
        if text is not None and 0 <= (value := Decimal(str(text))) < LARGEST:
            return value
    return None


def kind(attributes: Mapping[str, Any]) -> str | None:
    known = table("vocabularies")
    if stated := first(attributes, known["kind"]):
        return stated.upper()
    operation = known["operations"].get(str(attributes.get("gen_ai.operation.name")))
    return str(operation) if operation else "LLM" if first(attributes, known["model"]) else None


def usage(span: Span) -> Usage | None:
    """None for a span that is no model call and counts no tokens."""
    known, attributes = table("vocabularies"), span.attributes
    words: dict[str, Any] = next((v for v in known["vocabulary"] if first(attributes, _counts_of(v))), {})
    if not words and span.kind != "LLM":
        return None
    stated = {name: amount(first(attributes, words.get(name, ()))) for name in COUNTS}
    counts = {name: int(value) for name, value in stated.items() if value is not None}
    model = first(attributes, known["model"])
    said, cached = counts.get("input_tokens"), counts.get("cache_read_tokens", 0) + counts.get("cache_write_tokens", 0)
    provider = (first(attributes, known["provider"]) or model or "").lower()
    # A count below its own cached part cannot include it, whoever wrote it.
    if said is not None and (said < cached or provider.startswith(tuple(words.get("without_cache", ())))):
        counts["input_tokens"] = said + cached
    named = (library for start, library in known["tracers"].items() if span.scope.startswith(start))
    return Usage(
        tracer=next(named, span.scope or words.get("name", "unknown")),
        model=model,
        response_id=first(attributes, known["response_id"]),
        stated_input_tokens=said,
        cost_usd=amount(first(attributes, known["cost_usd"])),
        **counts,
    )


def _counts_of(vocabulary: Mapping[str, Any]) -> list[str]:
    return [*vocabulary["input_tokens"], *vocabulary["output_tokens"]]
