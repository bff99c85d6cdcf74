"""Record one job as one trace: always into its folder, and to neatlogs too when there is a key."""

import hashlib
import logging
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path
from secrets import token_hex
from typing import TYPE_CHECKING, Literal

from pydantic import JsonValue

from models.context import Context
from models.cost import Cost
from models.trace import Span
from pipelines.masking import mask, mask_url_passwords
from pipelines.traces import span_log

if TYPE_CHECKING:
    from pipelines.traces.export import Exporter

Kind = Literal["WORKFLOW", "AGENT", "TOOL", "GUARDRAIL", "LLM"]

SCOPE = "firstrun"
MAX_TEXT = 4000
log = logging.getLogger("firstrun")


def span_id_of(cost_id: str) -> str:
    """A paid call's span can be found by its id alone, in a copy that has lost its attributes."""
    return hashlib.sha256(cost_id.encode()).hexdigest()[:16]


class OpenSpan:
    """A span that has not ended. Each attribute is stored as `firstrun.NAME`; one that is None is left out."""

    def __init__(self, begun: Span) -> None:
        self.begun = begun
        self.attributes: dict[str, object] = dict(begun.attributes)
        self.failure: str | None = None

    def set(self, **attributes: object) -> None:
        self.attributes |= {f"{SCOPE}.{name}": value for name, value in attributes.items()}

    def fail(self, message: str) -> None:
        self.failure = message


class Recorder:
    def __init__(self, folder: Path, root: Span, secrets: Iterable[str], exporter: "Exporter | None") -> None:
        self.root = OpenSpan(root)
        self.problems: list[str] = []
        self._folder = folder
        self._secrets = tuple(secrets)
        self._exporter = exporter
        self._thread = threading.local()
        self._lock = threading.Lock()

    def set(self, **attributes: object) -> None:
        """Set attributes of the root span."""
        self.root.set(**attributes)

    @contextmanager
    def span(self, name: str, kind: Kind, /, **attributes: object) -> Iterator[OpenSpan]:
        span = self._child(name, kind, token_hex(8), datetime.now(UTC))
        span.set(**attributes)
        with self._inside(span):
            yield span

    def cost(self, cost: Cost) -> None:
        kind: Kind = "LLM" if cost.model else "TOOL"
        span = self._child(f"{cost.service}.{cost.purpose}", kind, span_id_of(cost.id), cost.at)
        span.set(cost_id=cost.id, cost_usd=cost.usd, purpose=cost.purpose, estimated=cost.estimated)
        span.attributes |= {
            "gen_ai.provider.name": cost.service,
            "gen_ai.request.model": cost.model,
            "gen_ai.usage.input_tokens": cost.input_tokens,
            "gen_ai.usage.output_tokens": cost.output_tokens,
            "gen_ai.usage.cache_read.input_tokens": cost.cache_read_tokens,
            "gen_ai.usage.cache_write.input_tokens": cost.cache_write_tokens,
            "neatlogs.llm.cost_usd": float(cost.usd),
        }
        if cost.failed:
            span.fail("The call failed.")
        self._end(span)

    def _child(self, name: str, kind: Kind, span_id: str, started: datetime) -> OpenSpan:
        parent = getattr(self._thread, "current", self.root).begun
        ids = {"trace_id": parent.trace_id, "span_id": span_id, "parent_id": parent.span_id}
        return OpenSpan(Span(**ids, name=name, kind=kind, started=started, scope=SCOPE))

    @contextmanager
    def _inside(self, span: OpenSpan) -> Iterator[None]:
        outer, self._thread.current = getattr(self._thread, "current", self.root), span
        try:
            yield
        except BaseException as error:
            span.fail(f"{type(error).__name__}: {error}".removesuffix(": "))
            raise
        finally:
            self._thread.current = outer
            self._end(span)

    def _end(self, span: OpenSpan) -> None:
        status = "ok" if span.failure is None else "error"
        ended = self._write(span, {"status": status, "ended": datetime.now(UTC)})
        if self._exporter:
            self._exporter.send(ended)

    def _write(self, span: OpenSpan, fields: Mapping[str, object]) -> Span:
        attributes = {name: self._plain(value) for name, value in span.attributes.items() if value is not None}
        texts = {"name": self._plain(span.begun.name), "message": self._plain(span.failure or "")}
        written = span.begun.model_copy(update={**fields, **texts, "attributes": attributes})
        with self._lock:
            span_log.append(self._folder, written)
        return written

    def _plain(self, value: object) -> JsonValue:
        if isinstance(value, bool | int | float):
            return value
        text = format(value, "f") if isinstance(value, Decimal) else str(value)
        # Masked before it is cut, so that the cut cannot leave the first half of a secret.
        return mask_url_passwords(mask(text, self._secrets))[:MAX_TEXT].encode(errors="replace").decode()


@contextmanager
def recording(
    context: Context,
    folder: Path,
    name: str,
    /,
    *,
    session: str | None = None,
    secrets: Iterable[str] = (),
    **attributes: object,
) -> Iterator[Recorder]:
    """Open the root span. If `folder` already holds a trace of this name, that trace goes on."""
    exporter = None
    if context.endpoints.neatlogs:
        from pipelines.traces.export import Exporter

        exporter = Exporter(context.endpoints.neatlogs, name)
    recorder = Recorder(folder, _root(folder, name), (*secrets, *context.endpoints.secrets()), exporter)
    recorder.set(**attributes)
    if session:
        recorder.root.attributes["neatlogs.session.id"] = session
    try:
        recorder._write(recorder.root, {"status": "open", "ended": None})
        with recorder._inside(recorder.root):
            yield recorder
    except BaseException:
        # The caller will not get as far as reading `problems`.
        for problem in exporter.close() if exporter else ():
            log.warning(problem)
        raise
    if exporter:
        recorder.problems += exporter.close()


def _root(folder: Path, name: str) -> Span:
    earlier = next((span for span in span_log.read(folder) if span.parent_id is None and span.name == name), None)
    return earlier or Span(
        trace_id=token_hex(16), span_id=token_hex(8), name=name, kind="WORKFLOW", started=datetime.now(UTC), scope=SCOPE
    )
