"""`spans.jsonl`: a span a line, appended as each ends, so that a killed process loses none."""

from collections.abc import Iterator
from pathlib import Path

from pydantic import ValidationError

from models.errors import BadInput
from models.trace import Span

NAME = "spans.jsonl"


def append(folder: Path, span: Span) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / NAME).open("ab+") as file:
        # A kill can leave half a line, which must not take the next span with it.
        file.seek(max(file.tell() - 1, 0))
        torn = file.read(1) not in (b"", b"\n")
        file.write(b"\n" * torn + span.model_dump_json(exclude_none=True).encode() + b"\n")


def read(folder: Path) -> list[Span]:
    return list({(span.trace_id, span.span_id): span for span in _lines(folder / NAME)}.values())


def _lines(path: Path) -> Iterator[Span]:
    if not path.is_file():
        return
    with path.open("rb") as file:
        for line in file:
            try:
                span = Span.model_validate_json(line)
            except ValidationError:
                continue  # The half line of a killed process.
            if span.format > Span.model_fields["format"].default:
                raise BadInput(f"{path} was written by a newer FirstRun; upgrade to read it.")
            yield span
