"""Audit one repository into its evidence folder, and prepare what a person may then publish."""

from collections.abc import Callable
from pathlib import Path

from business import receipts
from models.audit import Audit, AuditCosts, AuditOptions
from models.context import Context
from models.errors import BadInput
from pipelines import evidence
from pipelines.audit.audit import audit
from pipelines.judges.meter import Meter
from reports import audit as report


def run_audit(
    context: Context, repo: str, options: AuditOptions, say: Callable[[str], None] = lambda _: None
) -> tuple[Audit, Path]:
    """The lake is not loaded here: that takes longer than a repeated audit, and its next reader does it."""
    folder = context.home / "audits" / evidence.new_id()
    cap = context.max_cost_usd if options.cap_usd is None else options.cap_usd
    meter = Meter(cap, on_change=lambda costs: evidence.save(folder / "costs.json", AuditCosts(costs=costs)))
    record = audit(context, repo, options, folder.name, meter, say)
    evidence.write(folder / "report.md", report.as_markdown(record))
    evidence.save(folder / "audit.json", record)
    receipts.issue(context, folder)
    return record, folder


def find(context: Context, name: str) -> Audit:
    return evidence.load(evidence.find(context.home / "audits", name) / "audit.json", Audit)


def draft_issue(context: Context, record: Audit, out: Path | None) -> Path:
    file = _drafts(context, record, out) / "issue.md"
    evidence.write(file, report.as_issue(record if context.team else record.without_team()))
    return file


def draft_submission(context: Context, record: Audit, out: Path | None, with_team: bool) -> tuple[Path, Path]:
    """The record to publish, and the text that goes with it."""
    if with_team and not (record.team and context.team):
        raise BadInput("This audit has no team map to publish, as it was turned off; leave out --with-team.")
    public = (record if with_team else record.without_team()).model_copy(update={"costs": (), "cap_usd": None})
    folder = _drafts(context, record, out)
    evidence.save(folder / "submission.json", public)
    evidence.write(folder / "submission.md", report.as_submission(public))
    return folder / "submission.json", folder / "submission.md"


def _drafts(context: Context, record: Audit, out: Path | None) -> Path:
    # Not in the audit's folder, where a new file would break the receipt.
    return (out or context.home / "drafts" / record.id).absolute()
