"""Run the detections over the lake, and draft an issue for each."""

from models.context import Context
from models.job import Done, Skip

NIGHTLY = 65
READS = ("runs", "breaks", "span_records")


def run(context: Context) -> Done:
    from flows import traces
    from reports.markdown import fence
    from warehouse.query import has_rows

    if not any(has_rows(context.lake, table) for table in ("runs", "span_records", "trace_alerts")):
        raise Skip("there is no run or trace")
    drafts = traces.detect(context)
    commands = [draft.command() for draft in drafts if draft.new]
    summary = f"Detections standing: {len(drafts)}. New: {len(commands)}."
    return Done(
        summary=summary + (" `firstrun traces detect --all` prints their drafts." if drafts else ""),
        markdown="\n\n".join([summary, *(fence(command, "sh") for command in commands)]),
        data={"standing": len(drafts), "commands": commands},
    )
