"""A batch in words, Markdown and JSON."""

from collections import Counter
from typing import Any

from models.batch import Batch, BatchPage, Changes, Comparison, Summary
from models.money import dollars
from reports import markdown

COLUMNS = ("#", "Page", "Result", "Time", "Cost", "Detail")
NAMED_PAGES = 20
MEASURES = {
    "pages": "Pages",
    "pages_finished": "Pages finished",
    "pages_working": "Pages that work",
    "steps_recovered": "Steps recovered",
    "fixes_proven": "Fixes proven",
}


def result(page: BatchPage) -> str:
    return f"{page.result}, fix proven" if (page.outcome, page.status) == ("docs_bug", "verified") else page.result


def line(page: BatchPage) -> str:
    return f"{page.target}: {result(page)}" + (f" ({page.detail})" if page.detail else "")


def row(page: BatchPage) -> tuple[str, ...]:
    figures = (f"{page.seconds:.1f} s", dollars(page.spent_usd)) if page.tries and not page.open else ("", "")
    return (str(page.n), page.target, result(page), *figures, page.detail)


def headline(batch: Batch) -> str:
    counts = ", ".join(f"{n} {name}" for name, n in Counter(page.result for page in batch.pages).most_common())
    name = f"Batch {batch.id}" + (f" ({batch.tag})" if batch.tag else "")
    return f"{name}: {counts}. Spent {dollars(batch.spent_usd)} of {dollars(batch.budget_usd, 2)}."


def change_lists(changes: Changes) -> dict[str, list[str]]:
    """Each kind of change that happened, with its first pages."""
    lists = {}
    for kind, pages in changes:
        names = [page.target + (f" ({page.account})" if page.account else "") for page in pages[:NAMED_PAGES]]
        if names:
            more = [f"and {len(pages) - NAMED_PAGES} more"] if len(pages) > NAMED_PAGES else []
            lists[kind.replace("_", " ").capitalize()] = names + more
    return lists


def change_counts(changes: Changes) -> list[str]:
    return [f"{len(pages)} {kind.replace('_', ' ')}." for kind, pages in changes if pages]


def notice(batch: Batch, changes: Changes) -> str:
    lines = (f"{kind}: {', '.join(names)}" for kind, names in change_lists(changes).items())
    return "\n".join([headline(batch), *lines])


def as_markdown(summary: Summary) -> str:
    values = {"headline": headline(summary.batch), "changes": change_lists(summary.changes), "notes": summary.notes}
    return markdown.render("batch.md.j2", columns=COLUMNS, rows=map(row, summary.batch.pages), **values)


def as_json(summary: Summary) -> dict[str, Any]:
    batch = summary.batch
    pages = [
        page.model_dump(mode="json", include={"n", "target", "state", "status", "outcome", "detail", "seconds"})
        | {"run_id": page.run_id, "account": page.labels.account, "tier": page.labels.tier}
        | {"tries": len(page.tries), "spent_usd": f"{page.spent_usd:f}"}
        for page in batch.pages
    ]
    return (
        batch.model_dump(mode="json", exclude={"format", "pages"})
        | summary.model_dump(mode="json", exclude={"batch"})
        | {"spent_usd": f"{batch.spent_usd:f}", "exit_code": batch.exit_code, "pages": pages}
    )


def comparison_rows(comparison: Comparison) -> list[tuple[str, ...]]:
    old, new = comparison.before, comparison.after
    counts = ((title, getattr(old, name), getattr(new, name)) for name, title in MEASURES.items())
    dearer = new.cost_usd - old.cost_usd
    return [
        *((title, str(before), str(after), f"{after - before:+}") for title, before, after in counts),
        ("Cost", dollars(old.cost_usd), dollars(new.cost_usd), "+" * (dearer >= 0) + dollars(dearer)),
        ("Time", f"{old.seconds:.1f} s", f"{new.seconds:.1f} s", f"{new.seconds - old.seconds:+.1f} s"),
    ]
