"""The arguments and flags that several commands take."""

from decimal import Decimal
from typing import Annotated

import typer

from models.money import amount

Run = Annotated[str, typer.Argument(help="A run's id, a unique prefix of one, or last.")]
Audit = Annotated[str, typer.Argument(help="An audit's id, a unique prefix of one, or last.")]
Secrets = Annotated[
    list[str] | None, typer.Option("--secret", metavar="NAME", help="Pass this variable in, masked in all records.")
]


def usd(text: str | None, flag: str) -> Decimal | None:
    """None where the flag is absent or empty."""
    return amount(text, flag) if text else None
