from datetime import UTC, date, datetime

import pytest

from models.transcript import Usage
from pipelines.agents.ledger import costs
from pipelines.judges.prices import price


@pytest.mark.parametrize("tokens", [5_000, 200_000, 200_001])
def test_a_calls_cost_is_its_list_price_on_both_sides_of_a_step(tokens):
    usage = Usage("", "claude-sonnet-4-5", tokens, 70, 3000, 900, 400)
    counts = dict(zip(usage._fields[2:], usage[2:], strict=True))
    assert costs.usd(usage, date(2026, 3, 1)) == price(usage.model, at=datetime(2026, 3, 1, tzinfo=UTC), **counts)
    assert costs.usd(usage._replace(model="unheard-of"), date(2026, 3, 1)) is None
