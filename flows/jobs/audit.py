"""Audit the repositories in the home's audits.csv, or those that are named."""

from decimal import Decimal
from pathlib import Path

from models.context import Context
from models.errors import FirstRunError, Unreachable
from models.job import Done, Skip

NIGHTLY = 40
CRON = "0 6 * * 1"
LISTS = ("audits.csv", "audits.txt")


def run(context: Context, *, repos: str | None = None, targets: Path | None = None) -> Done:
    from flows.audit import run_audit
    from pipelines.audit import lists
    from reports import audit as report

    listed = targets or next((context.home / name for name in LISTS if (context.home / name).exists()), None)
    wanted = lists.typed(repos) if repos else lists.read(listed) if listed else []
    if not wanted:
        raise Skip(f"no repository is listed in {listed or context.home / LISTS[0]}")
    audits, failures = [], {}
    left = context.batch_budget_usd
    for repo, options in wanted:
        try:
            audit, _ = run_audit(context, repo, options.model_copy(update={"cap_usd": min(context.max_cost_usd, left)}))
        except FirstRunError as error:
            failures[lists.shown(repo)] = error
            continue
        audits.append(audit)
        left = max(left - sum(cost.usd for cost in audit.costs), Decimal(0))
    if not audits and all(isinstance(error, Unreachable) for error in failures.values()):
        raise next(iter(failures.values()))
    problems = {repo: str(error) for repo, error in failures.items()}
    return Done(
        summary=" ".join([report.tally(audits), *problems.values()]),
        markdown=report.as_batch(audits, problems),
        exit_code=max((error.exit_code for error in failures.values()), default=0),
        data={"audits": [{"id": audit.id, "repo": audit.repo} for audit in audits], "failed": problems},
    )
