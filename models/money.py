"""How amounts and shares are rounded and written."""

from decimal import ROUND_HALF_UP, Decimal


def rounded(amount: Decimal, places: int = 4) -> Decimal:
    return amount.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP) + 0  # adding zero drops the sign of -0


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
