"""What earlier runs and people have settled about errors."""

from flows import lake
from models.context import Context
from models.run import Precedent
from warehouse.query import has_rows


def known(context: Context) -> tuple[Precedent, ...]:
    """One for each signature: a person's word before a proof's, and then the latest."""
    if not has_rows(context.lake, "precedents"):
        return ()
    rows = lake.rows(context, "FROM settled_precedents")
    return tuple(map(Precedent.model_validate, rows))
