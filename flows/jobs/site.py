"""Build the static site in the home's site/. It holds what is public, and what `publish` names."""

from pathlib import Path

from models.context import Context
from models.job import Done

NIGHTLY = 95
READS = ("runs", "attempts", "breaks", "costs", "audit_tasks", "receipts", "work_items")


def run(context: Context, *, site: Path | None = None, publish: str = "", internal: bool = False) -> Done:
    from flows.site.build import build

    names = [name.strip() for name in publish.split(",") if name.strip()]
    out = site or context.home / ("site-internal" if internal else "site")
    built = build(context, out, internal=internal, publish=names)
    return Done(summary=built.summary, data=built.model_dump(mode="json"))
