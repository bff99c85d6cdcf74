"""The slowest library's sweep with its environment cached, and ingestion at ten times the spans."""

import json
import tempfile
from pathlib import Path

from benchmarks.timing import FIRSTRUN, seconds, spent, tenfold

LIBRARY, SPANS = "openllmetry==0.62.4", 20_000


def measure() -> dict[str, float]:
    seconds(FIRSTRUN, "traces", "sweep", LIBRARY, "--only", "plain.sync/success")
    with tempfile.TemporaryDirectory() as folder:
        few, many = (spent(FIRSTRUN, "traces", "ingest", _file(Path(folder), n)) for n in (SPANS, 10 * SPANS))
    sweep = seconds(FIRSTRUN, "traces", "sweep", LIBRARY, exit_code=1)
    ingest = {"size": SPANS, "spans_a_second": 10 * SPANS / many.seconds, "megabytes": many.megabytes}
    return {"sweep_seconds": sweep} | tenfold(few, many) | ingest


def _file(folder: Path, spans: int) -> Path:
    counts = {"neatlogs.llm.token_count.prompt": 11, "neatlogs.llm.token_count.completion": 7}
    call = {"name": "chat", "kind": "llm", "attributes": counts | {"neatlogs.llm.model_name": "claude-sonnet-5-6"}}
    lines = (
        call | {"trace_id": f"{n // 10:032x}", "span_id": f"{n:016x}", "start_time": n * 10**9} for n in range(spans)
    )
    (path := folder / f"{spans}.jsonl").write_text("\n".join(map(json.dumps, lines)))
    return path
