"""Keep other people's spans as evidence: in folders named by their content, so that a second ingest adds nothing."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice
from pathlib import Path

from pydantic_core import from_json

from models.context import Context
from models.errors import BadInput, NotFound, OverLimit
from models.trace import Span
from pipelines import evidence
from pipelines.masking import mask
from pipelines.text import decode
from pipelines.traces import formats, span_log

MAX_MEGABYTES = 500
FOLDER_SPANS = 20_000
"""A file that has grown is stored again only from its last part."""
SUFFIXES = (".json", ".jsonl", ".ndjson", ".log")


@dataclass(frozen=True)
class Window:
    start: datetime | None = None
    end: datetime | None = None

    def __bool__(self) -> bool:
        return bool(self.start or self.end)

    def holds(self, moment: datetime | None) -> bool:
        if moment is None:
            return not self
        return (not self.start or self.start <= moment) and (not self.end or moment < self.end)


@dataclass
class Ingested:
    files: int = 0
    traces: int = 0
    """Read from the API."""
    spans: int = 0
    new_spans: int = 0
    alerts: int = 0
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def lines(self) -> list[str]:
        sources = {"Files": self.files, "Traces from neatlogs": self.traces, "Alerts": self.alerts}
        read = "".join(f"{name}: {count:,}. " for name, count in sources.items() if count)
        return [*self.problems, *self.notes, f"{read}Spans read: {self.spans:,}. New: {self.new_spans:,}."]


def store(context: Context, spans: Iterable[Span], done: Ingested) -> None:
    stream = iter(spans)
    while lines := [span.model_dump_json(exclude_none=True) + "\n" for span in islice(stream, FOLDER_SPANS)]:
        # A key short enough to occur by chance would take ids and counts with it.
        text = mask("".join(lines), (key for key in context.endpoints.secrets() if len(key) >= 12)).encode()
        path = context.home / "traces" / hashlib.sha256(text).hexdigest()[:20] / span_log.NAME
        if not path.exists():
            evidence.write(path, text)
        done.spans += len(lines)


def files(context: Context, path: Path, window: Window, done: Ingested) -> None:
    """A file that is named must be readable. In a folder, one that is not is reported and passed over."""
    if not path.is_dir():
        return store(context, _within(window, _read(path, done)), done)
    found = sorted(file for file in path.rglob("*") if file.suffix.lower() in SUFFIXES and file.is_file())
    if not found:
        raise NotFound(f"{path} holds no {', '.join(SUFFIXES)} file.")
    for file in found:
        try:
            store(context, _within(window, _read(file, done)), done)
        except BadInput as error:
            done.problems.append(str(error))
    return None


def _within(window: Window, spans: Iterable[Span]) -> Iterator[Span]:
    return (span for span in spans if window.holds(span.started))


def _read(path: Path, done: Ingested) -> Iterator[Span]:
    good, bad, number = 0, [], 0
    for number, document in _documents(text := _text(path)):
        try:
            spans = list(formats.spans(document))
        except formats.MALFORMED:
            bad.append(number)
        else:
            good += 1
            yield from spans
    if not good:
        raise BadInput(f"{path} is not OTLP JSON or a neatlogs span file: {_fault(text)}.")
    done.files += 1
    if bad == [number]:
        done.notes.append(f"The last line of {path} was left out, as it is not a whole span.")
    elif bad:
        done.problems.append(f"Lines of {path} that are no spans were left out: {len(bad)}, from line {bad[0]}.")


def _text(path: Path) -> str:
    most = MAX_MEGABYTES * 10**6
    try:
        with path.open("rb") as file:
            # A pipe has no size to ask for.
            if path.stat().st_size > most or len(data := file.read(most + 1)) > most:
                raise OverLimit(f"{path} is over the limit of {MAX_MEGABYTES} MB for a span file; split it by lines.")
    except OSError as error:
        raise NotFound(f"{path} cannot be read: {error.strerror}.") from None
    return decode(data)


def _documents(text: str) -> Iterator[tuple[int, object]]:
    """The whole text if it is one JSON value, or else each line. One that is no JSON is None."""
    if (whole := _json(text)) is not None:
        return iter([(1, whole)])
    lines = (line[0] for line in re.finditer(".*\n?", text))  # one at a time, as a list would double the memory
    return ((number, _json(line)) for number, line in enumerate(lines, 1) if line.strip())


def _json(text: str) -> object:
    try:
        return from_json(text)
    except ValueError:
        return None


def _fault(text: str) -> str:
    try:
        from_json(text)
    except ValueError as error:
        return str(error) if text.strip() else "it is empty"
    return "it has no whole resourceSpans and no span_id"
