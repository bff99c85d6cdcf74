"""Send ended spans to neatlogs through its SDK, under the ids that they have in the lake."""

import logging
import threading
from datetime import datetime
from typing import Any, cast

import neatlogs
from opentelemetry.context import Context
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.id_generator import RandomIdGenerator
from opentelemetry.sdk.trace.sampling import ALWAYS_ON
from opentelemetry.trace import NonRecordingSpan, SpanContext, StatusCode, TraceFlags, set_span_in_context

from models.context import Endpoint
from models.errors import BadInput
from models.trace import Span

FLUSH_SECONDS = 15

# `Exporter.close` reports a loss in one sentence, where the library would print a line for each try.
logging.getLogger("opentelemetry.exporter").addHandler(logging.NullHandler())


class _ChosenIds(RandomIdGenerator):
    """Ids of the span being sent. The SDK makes its own marker spans on another thread, and those get random ones."""

    def __init__(self) -> None:
        self.thread = threading.local()

    def generate_trace_id(self) -> int:
        return int(span.trace_id, 16) if (span := getattr(self.thread, "span", None)) else super().generate_trace_id()

    def generate_span_id(self) -> int:
        return int(span.span_id, 16) if (span := getattr(self.thread, "span", None)) else super().generate_span_id()


class Exporter:
    """A client of its own, because lanes in one process each close their trace at a different time."""

    def __init__(self, endpoint: Endpoint, workflow: str) -> None:
        self._ids = _ChosenIds()
        self._provider = TracerProvider(sampler=ALWAYS_ON, id_generator=self._ids, shutdown_on_exit=False)
        try:
            self._client = neatlogs.Client(
                api_key=endpoint.key.get_secret_value(),
                workflow_name=workflow,
                tracer_provider=self._provider,
                flush_interval=1,
                uploads_enabled=False,
                **({"endpoint": endpoint.url} if endpoint.url else {}),
            )
        except ValueError as error:
            raise BadInput(f"NEATLOGS_API_KEY or NEATLOGS_ENDPOINT is not valid: {error}") from None

    def send(self, span: Span) -> None:
        # The SDK marks a trace complete only if its own tracer started the root.
        source = self._provider if span.parent_id else self._client
        kind = span.kind or "CHAIN"
        attributes = span.attributes | {"openinference.span.kind": kind, "neatlogs.span.kind": kind.lower()}
        self._ids.thread.span = span
        try:
            sent = source.get_tracer(span.scope).start_span(
                span.name,
                context=_parent(span),
                attributes=cast(Any, attributes),
                start_time=_nanoseconds(span.started),
            )
        finally:
            self._ids.thread.span = None
        failed = span.status == "error"
        sent.set_status(StatusCode.ERROR if failed else StatusCode.OK, span.message if failed else None)
        sent.end(_nanoseconds(span.ended))

    def close(self) -> list[str]:
        flushed = self._client.shutdown(timeout_millis=FLUSH_SECONDS * 1000)
        # The SDK calls a flush a success even after a 401. Only these counts show the loss.
        counts = self._client.get_delivery_diagnostics()
        lost = counts["span_export_failures"] + counts["span_queue_drops"]
        if flushed and not lost:
            return []
        what = f"did not accept {lost} of the spans" if lost else f"did not answer within {FLUSH_SECONDS} s"
        return [f"neatlogs {what}; check NEATLOGS_API_KEY and NEATLOGS_ENDPOINT. The spans are kept locally."]


def _parent(span: Span) -> Context:
    if not span.parent_id:
        return Context()
    ids = SpanContext(int(span.trace_id, 16), int(span.parent_id, 16), False, TraceFlags(TraceFlags.SAMPLED))
    return set_span_in_context(NonRecordingSpan(ids), Context())


def _nanoseconds(moment: datetime | None) -> int | None:
    return round(moment.timestamp() * 1e6) * 1000 if moment else None
