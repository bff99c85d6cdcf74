"""What earlier runs and people have settled about errors."""

from flows.loading import healing
from models.context import Context
from models.run import Precedent
from warehouse.query import has_rows, query


def known(context: Context) -> tuple[Precedent, ...]:
    """One for each signature: a person's word before a proof's, and then the latest."""
    if not has_rows(context.lake, "precedents"):
        return ()
    rows = healing(context, lambda: query(context.lake, "FROM settled_precedents"))
    return tuple(map(Precedent.model_validate, rows))
