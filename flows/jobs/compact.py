"""Merge the lake's small files."""

from models.context import Context
from models.job import Done, Skip


def run(context: Context) -> Done:
    from flows.loading import healing
    from warehouse.upkeep import compact

    merged = healing(context, lambda: compact(context.lake))
    if merged < 2:
        raise Skip("there is nothing to merge")
    return Done(summary=f"Merged {merged} batches into one.", data={"merged": merged})
