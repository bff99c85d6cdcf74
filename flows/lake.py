"""Questions to the lake. One that meets a damaged file repairs the lake, and is asked again."""

from business import facts
from business.facts import Fact
from flows.loading import healing
from models.context import Context
from warehouse import query


def rows(context: Context, sql: str, *parameters: object) -> list[Fact]:
    return healing(context, lambda: query.query(context.lake, sql, parameters))


def ask(context: Context, question: str, *parameters: object) -> list[Fact]:
    """`question` names a file in `business/sql/`."""
    return healing(context, lambda: facts.ask(context.lake, question, *parameters))
