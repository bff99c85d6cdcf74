"""List prices for very many calls. Looking each one up would take longer than all the rest of an ingest."""

import operator
from datetime import UTC, date, datetime, time
from decimal import Decimal
from functools import lru_cache

from models.transcript import Usage
from pipelines.judges.prices import price

# A price steps up at a round size of prompt, such as 200,000 or 272,000 tokens, and is linear between the steps.
BAND = 8_000


def usd(usage: Usage, day: date) -> Decimal | None:
    rates = _rates(usage.model, day, max(usage.input_tokens - 1, 0) // BAND)
    return sum(map(operator.mul, rates, usage[2:]), Decimal(0)) if rates else None


@lru_cache(maxsize=100_000)
def _rates(model: str, day: date, band: int) -> tuple[Decimal, ...] | None:
    """What one more token of each count adds, in the order of `Usage`."""
    tokens, at = (band + 1) * BAND, datetime.combine(day, time(12), UTC)

    def more(**counts: int) -> Decimal:
        return price(model, provider=None, at=at, input_tokens=tokens, **counts) or Decimal(0)

    if not (base := more()):
        return None
    written = more(cache_write_tokens=1)
    hour = more(cache_write_tokens=1, cache_write_1h_tokens=1) - written
    return base / tokens, more(output_tokens=1) - base, more(cache_read_tokens=1) - base, written - base, hour
