from datetime import datetime
from decimal import Decimal

from models.base import Row


class ReceiptRow(Row):
    """A receipt as it was issued. `firstrun receipt --check` compares a folder's own with this copy."""

    table = "receipts"
    key = ("id", "sha256")

    id: str
    """The run's or the audit's."""
    sha256: str
    kind: str
    """`run` or `audit`."""
    subject: str
    ended: datetime
    account: str | None
    tier: str | None
    stamp: str
    """`Verified`, `Passed as written` or `Not verified`."""
    model_usd: Decimal
    compute_usd: Decimal
    total_usd: Decimal
    cap_usd: Decimal | None
    estimated: bool
    """Some call's real charge is unknown."""
    files: int
