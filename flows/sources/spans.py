"""The trace of any job, and spans that were ingested."""

from collections.abc import Iterator
from pathlib import Path

from models.rows.spans import SpanRow
from pipelines.traces import normalise, span_log

FILES = (f"*/*/{span_log.NAME}",)


def rows(folder: Path) -> Iterator[SpanRow]:
    for span in span_log.read(folder):
        usage = normalise.usage(span)
        yield SpanRow.model_validate({**vars(span), **(vars(usage) if usage else {}), "job_id": folder.name})
