"""What changed since the last batch, and how two batches compare."""

from flows import lake
from flows.loading import load_pending
from models.batch import Batch, Change, Changes, Comparison, Difference, Side, Summary
from models.context import Context
from models.errors import NotFound
from models.money import dollars
from reports import batch as report


def tell(context: Context, batch: Batch, *, resumed: bool) -> Summary:
    """Load the batch and post its changes. Neither can take its verdicts away."""
    notes, changes = [], Changes()
    if short := sum(page.short_of_cap for page in batch.pages):
        notes.append(f"The budget of {dollars(batch.budget_usd)} left {short} of the pages less than their cap.")
    try:
        load_pending(context)
        changes = since_last(context, batch.id)
        if context.webhook_url and changes != Changes():
            from pipelines import webhook

            fields = {"batch": batch.id, "tag": batch.tag, **changes.model_dump(mode="json")}
            webhook.post(context.webhook_url, report.notice(batch, changes), fields)
    except Exception as error:  # DuckDB and dlt have errors of their own, as for a full disk.
        notes.append(f"The changes were not told: {error}")
    return Summary(batch=batch, resumed=resumed, changes=changes, notes=tuple(notes))


def since_last(context: Context, batch: str) -> Changes:
    rows = lake.rows(context, "FROM batch_changes WHERE batch = ? ORDER BY target", batch)
    return Changes(**{kind: tuple(Change(**row) for row in rows if row[kind]) for kind in Changes.model_fields})


def compare(context: Context, before: str, after: str) -> Comparison:
    load_pending(context)
    sides = [_side(context, tag) for tag in (before, after)]
    sql = "SELECT target, account, outcome FROM tagged_runs WHERE tag = ? ORDER BY ALL"
    old, new = (
        {(row["target"], row["account"]): row["outcome"] for row in lake.rows(context, sql, tag)}
        for tag in (before, after)
    )
    differences = (
        Difference(target=page[0], account=page[1], before=old.get(page), after=new.get(page))
        for page in old | new
        if old.get(page) != new.get(page)
    )
    return Comparison(before=sides[0], after=sides[1], differences=tuple(differences))


def _side(context: Context, tag: str) -> Side:
    if rows := lake.rows(context, "FROM tag_totals WHERE tag = ?", tag):
        return Side(**rows[0])
    known = lake.rows(context, "SELECT tag FROM runs WHERE tag NOT NULL GROUP BY 1 ORDER BY max(started) DESC LIMIT 8")
    advice = f"the latest tags are {', '.join(row['tag'] for row in known)}" if known else "run a batch with --tag"
    raise NotFound(f"No run has the tag or batch id {tag!r}; {advice}.")
