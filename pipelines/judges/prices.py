"""List prices, from the table that genai-prices ships. An unknown price is never zero."""

from contextlib import suppress
from datetime import datetime
from decimal import Decimal

import genai_prices
from genai_prices.data_snapshot import get_snapshot


def price(model: str, *, provider: str | None = None, at: datetime | None = None, **usage: int) -> Decimal | None:
    """Dollars for `usage`, or None for a model that has no list price.

    The counts are `input_tokens` (cached ones included), `output_tokens`, `cache_read_tokens`,
    `cache_write_tokens`, `cache_write_1h_tokens` and `web_searches`.
    """
    with suppress(LookupError, ValueError):
        counts = genai_prices.Usage(**usage)
        found = genai_prices.calc_price(counts, model, provider_id=provider, genai_request_timestamp=at)
        if found.model_price != type(found.model_price)():
            return found.total_price
    return None


def ceiling(model: str, provider: str, **usage: int) -> Decimal:
    """The list price, or for an unknown model (a proxy's alias, say) that of the provider's dearest."""
    if (listed := price(model, provider=provider, at=None, **usage)) is not None:
        return listed
    models = next(known.models for known in get_snapshot().providers if known.id == provider)
    return max(
        filter(None, (price(known.id, provider=provider, at=None, **usage) for known in models)), default=Decimal(0)
    )


def most_tokens(*texts: str) -> int:
    """No tokenizer makes more tokens than there are bytes."""
    return sum(len(text.encode(errors="replace")) for text in texts)
