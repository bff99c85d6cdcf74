"""What `traces reconcile` and `traces detect` print."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from firstrun import output
from models.money import dollars
from models.reconciled import Reconciled, Totals

if TYPE_CHECKING:
    from flows.traces import Draft


def reconciled(runs: Sequence[Reconciled], as_json: bool) -> None:
    unexplained, rows, lines = sum(run.unexplained for run in runs), [], []
    for run in runs:
        rows.append((run.run_id, "meter", *_figures(run.meter)))
        for trace in run.traces:
            rows.append(("", trace.name, *_figures(trace.totals)))
            lines += [f"{run.run_id}, {trace.name}: {found.explanation}" for found in trace.differences]
    if rows and not as_json:
        output.print_table(("Run", "Record", "Calls", "Tokens in", "Tokens out", "Cost"), rows)
    summary = f"Runs: {len(runs)}. Differences: {len(lines)}. Unexplained: {unexplained}. The meter's figure stands."
    output.answer(
        as_json, {"runs": runs, "unexplained": unexplained}, *lines, summary if runs else "No paid call was found."
    )


def _figures(totals: Totals) -> tuple[object, ...]:
    return totals.calls, f"{totals.input_tokens:,}", f"{totals.output_tokens:,}", dollars(totals.usd, 6)


def detected(drafts: Sequence["Draft"], every: bool, repo: str | None, as_json: bool) -> None:
    listed = [
        draft.detection.model_dump(mode="json")
        | {"new": draft.new, "draft": draft.file, "command": draft.command(repo)}
        for draft in drafts
    ]
    shown = [found for found in listed if every or found["new"]]
    lines = ["{id}  {title} ({project})\n  {evidence}\n  {command}\n".format(**found) for found in shown]
    summary = f"Detections standing: {len(drafts)}. New: {sum(draft.new for draft in drafts)}."
    output.answer(
        as_json, {"detections": listed}, *lines, summary + " --all prints the others." * (len(shown) < len(listed))
    )
