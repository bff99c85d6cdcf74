"""An audit. Of one that was killed, only what it spent."""

from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

from models.audit import Audit, AuditCosts
from models.base import Row
from models.rows.audits import AuditFindingRow, AuditPageRow, AuditRow, AuditTaskRow
from models.rows.costs import CostRow
from pipelines import evidence

FILES = ("audits/*/audit.json", "audits/*/costs.json")


def rows(folder: Path) -> Iterator[Row]:
    audit = evidence.load(folder / "audit.json", Audit) if (folder / "audit.json").exists() else None
    for cost in (audit or evidence.load(folder / "costs.json", AuditCosts)).costs:
        yield CostRow.of(cost, "audit", folder.name)
    if audit:
        yield _audit(audit)
        yield from (AuditPageRow.model_validate(dict(page, audit_id=audit.id)) for page in audit.pages)
        for position, finding in enumerate(_findings(audit), 1):
            cited = {"commit_hash": finding.get("commit"), "committed": finding.get("date")}
            yield AuditFindingRow.model_validate(dict(finding, audit_id=audit.id, position=position, **cited))
        for position, task in enumerate(audit.tasks, 1):
            yield AuditTaskRow.model_validate(dict(task, audit_id=audit.id, position=position))


def _audit(audit: Audit) -> AuditRow:
    figures = {
        "commit_hash": audit.commit,
        "revision": audit.at,
        "started": audit.started_at,
        "pages": len(audit.pages),
        "stale_pages": sum(page.state == "stale" for page in audit.pages),
        "review_pages": sum(page.state == "review" for page in audit.pages),
        "undocumented": len(audit.undocumented),
        "tasks": len(audit.tasks),
        "open_task_ids": (*(task.id for task in audit.tasks), *audit.unlisted),
        "model_cost_usd": sum((cost.usd for cost in audit.costs), Decimal(0)),
    }
    return AuditRow.model_validate(dict(audit) | figures)


def _findings(audit: Audit) -> Iterator[dict[str, Any]]:
    yield from (dict(found, finding=page.state, path=page.path) for page in audit.pages for found in page.evidence)
    yield from (dict(found, finding="undocumented", path=found.source) for found in audit.undocumented)
    yield from (dict(found, finding="decision", name=found.decision, subject=found.title) for found in audit.decisions)
