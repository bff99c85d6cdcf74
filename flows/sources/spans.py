"""The trace of any job."""

from collections.abc import Iterator
from pathlib import Path

from models.rows.spans import SpanRow
from pipelines.traces import span_log

FILES = (f"*/*/{span_log.NAME}",)
ATTRIBUTES = {
    "model": "gen_ai.request.model",
    "input_tokens": "gen_ai.usage.input_tokens",
    "output_tokens": "gen_ai.usage.output_tokens",
    "cost_usd": "firstrun.cost_usd",
}


def rows(folder: Path) -> Iterator[SpanRow]:
    for span in span_log.read(folder):
        usage = {column: span.attributes.get(name) for column, name in ATTRIBUTES.items()}
        yield SpanRow.model_validate({**dict(span), **usage, "job_id": folder.name})
