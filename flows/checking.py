"""Run the warehouse's checks, and keep reports from what fails them."""

from collections.abc import Collection

from flows.loading import healing, load_pending
from models.check import Checked
from models.context import Context
from models.errors import CheckFailed
from warehouse import suites


def run(context: Context) -> Checked:
    load_pending(context)
    return healing(context, lambda: suites.check(context.lake, suites.suites()))


def require(context: Context, tables: Collection[str]) -> None:
    chosen = [suite for suite in suites.suites() if set(suite.tables) & set(tables)]
    if failures := healing(context, lambda: suites.check(context.lake, chosen)).failures:
        raise CheckFailed(f"Stopped by a failed check. {failures[0].sentence}")
