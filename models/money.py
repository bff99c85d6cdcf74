"""How amounts and shares are rounded and written."""

import re
from decimal import ROUND_HALF_UP, Context, Decimal

from models.errors import BadInput

WIDE = Context(prec=80, rounding=ROUND_HALF_UP)  # the default's 28 digits refuse to round a wild plan's figures


def rounded(amount: Decimal, places: int = 4) -> Decimal:
    return WIDE.plus(WIDE.quantize(amount, Decimal(1).scaleb(-places)))  # plus drops the sign of -0


def dollars(amount: Decimal | None, places: int = 4) -> str:
    """`$1,234.50`. An amount below a cent gets the places that it needs not to read as zero."""
    if amount is None:
        return "unknown"
    if amount and places > 2 and not rounded(amount, places):
        places = min(1 - amount.adjusted(), 12)
    shown = rounded(amount, places)
    return f"{'-' if shown < 0 else ''}${abs(shown):,f}"


def percent(share: float | Decimal | None, places: int = 1) -> str:
    return "unknown" if share is None else f"{rounded(Decimal(str(share)) * 100, places):,f}%"


def amount(text: str, flag: str) -> Decimal:
    """Dollars as they are typed after a flag."""
    if not re.fullmatch(r"\$?(\d{1,9}\.?|\d{0,9}\.\d{1,12})", text.strip(), re.ASCII):
        raise BadInput(f"{flag} takes US dollars, such as 0.50, not {text!r}.")
    return Decimal(text.strip().lstrip("$"))
