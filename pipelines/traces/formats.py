"""Spans out of OTLP JSON, neatlogs' span files and neatlogs' API."""

import base64
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import Any

from models.trace import Source, Span
from pipelines.traces import normalise
from pipelines.traces.tables import table

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
FAILED = {"2", "error", "status_code_error", "failed", "failure"}
HEX = re.compile(r"[0-9a-fA-F]+")
ASKED_MODEL = re.compile(r'"model": ?"([^"]+)"')
MALFORMED = (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError)
"""What reading raises where a document has another shape."""
API_NAMES = {
    "model": "neatlogs.llm.model_name",
    "promptTokens": "neatlogs.llm.token_count.prompt",
    "completionTokens": "neatlogs.llm.token_count.completion",
    "costUsd": "neatlogs.llm.cost_usd",
}

Json = Mapping[str, Any]


def spans(document: Any) -> Iterator[Span]:
    """From an OTLP export, one line of a neatlogs file, or a list of either."""
    if isinstance(document, list):
        for part in document:
            yield from spans(part)
    elif "span_id" in document:
        yield _neatlogs_line(document)
    else:
        for resource in document["resourceSpans"]:
            yield from _otlp(resource)


def from_api(trace: Json, span: Json) -> Span:
    kind = str(span.get("spanType") or "").upper() or None
    # Other spans may repeat their children's totals, or give zeros.
    call = kind in ("LLM", "EMBEDDING") or span.get("model")
    attributes = {ours: span[theirs] for theirs, ours in API_NAMES.items() if call and span.get(theirs) is not None}
    return _span(
        "neatlogs_api",
        (trace["traceId"], span["spanId"], span.get("parentSpanId")),
        attributes,
        {"service.name": trace.get("workflowName")},
        name=span.get("spanName") or "",
        kind=kind,
        started=moment(span.get("startTime") or span.get("startedAt") or trace.get("createdAt")),
        ended=moment(span.get("endTime") or span.get("endedAt")),
        status=span.get("status"),
        scope="neatlogs",
    )


def moment(value: object) -> datetime | None:
    """Nanoseconds since 1970, or ISO 8601, which is UTC unless it says otherwise."""
    if not value or value == "0":
        return None
    if isinstance(value, int | float) or str(value).isdigit():
        return EPOCH + timedelta(microseconds=int(value if isinstance(value, float) else str(value)) // 1000)
    read = datetime.fromisoformat(str(value))
    return read.astimezone(UTC) if read.tzinfo else read.replace(tzinfo=UTC)


def _otlp(resource: Json) -> Iterator[Span]:
    about = _attributes((resource.get("resource") or {}).get("attributes"))
    for group in resource.get("scopeSpans") or ():
        scope = group.get("scope") or {}
        for span in group.get("spans") or ():
            status = span.get("status") or {}
            yield _span(
                "file",
                (span["traceId"], span["spanId"], span.get("parentSpanId")),
                _attributes(span.get("attributes")),
                about,
                name=span.get("name") or "",
                started=moment(span.get("startTimeUnixNano")),
                ended=moment(span.get("endTimeUnixNano")),
                status=status.get("code"),
                message=status.get("message") or "",
                scope=scope.get("name") or "",
                version=scope.get("version") or None,
            )


def _neatlogs_line(line: Json) -> Span:
    status, kind = line.get("status") or {}, str(line.get("kind") or "unknown").upper()
    return _span(
        "file",
        (line["trace_id"], line["span_id"], line.get("parent_span_id")),
        line.get("attributes") or {},
        (line.get("resource") or {}).get("attributes") or {},
        name=line.get("name") or "",
        kind=None if kind == "UNKNOWN" else kind,
        started=moment(line.get("start_time")),
        ended=moment(line.get("end_time")),
        status=status.get("code"),
        message=status.get("description") or "",
        scope=line.get("scope") or "neatlogs",
    )


def _span(source: Source, ids: tuple[str, str, str | None], attributes: Json, resource: Json, **fields: Any) -> Span:
    trace_id, span_id, parent_id = ids
    if asked := ASKED_MODEL.search(normalise.first(attributes, table("vocabularies")["request"]) or ""):
        attributes = {"gen_ai.request.model": asked[1], **attributes}
    read = {
        "trace_id": _id(trace_id, 16),
        "span_id": _id(span_id, 8),
        "parent_id": _id(parent_id, 8) if parent_id and parent_id.strip("0") else None,
        "kind": fields.get("kind") or normalise.kind(attributes),
        "status": "error" if str(fields["status"]).lower() in FAILED else "ok",
        "source": source,
        "service": normalise.first(resource, table("vocabularies")["service"]),
        "attributes": {name: value for name, value in attributes.items() if not _is_content(name)},
    }
    return Span.model_validate(fields | read)


@lru_cache(maxsize=10_000)
def _is_content(name: str) -> bool:
    return bool(re.search(table("vocabularies")["content"], name))


def _id(text: str, size: int) -> str:
    """OTLP writes ids in hex, and protobuf's own JSON in base64."""
    if not text:
        raise ValueError("an id is empty")
    if HEX.fullmatch(bare := text.removeprefix("0x").replace("-", "")):
        return bare.lower()
    with suppress(ValueError):
        if len(raw := base64.b64decode(text, validate=True)) == size:
            return raw.hex()
    return text


def _attributes(pairs: list[Json] | None) -> dict[str, Any]:
    return {pair["key"]: _value(pair.get("value") or {}) for pair in pairs or ()}


def _value(tagged: Json) -> Any:
    for tag, value in tagged.items():
        if tag == "arrayValue":
            return [_value(item) for item in value.get("values", ())]
        if tag == "kvlistValue":
            return _attributes(value.get("values"))
        return int(value) if tag == "intValue" else value
    return None
