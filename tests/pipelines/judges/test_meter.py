import threading
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest

from models.errors import BudgetSpent, ModelCallInProof
from pipelines.judges import prices
from pipelines.judges.meter import Meter
from pipelines.proving import no_models

CENT = Decimal("0.01")


def test_a_call_that_may_pass_the_cap_is_never_made():
    checks = []
    meter = Meter(CENT, on_check=checks.append)
    with pytest.raises(BudgetSpent, match="--max-cost"), meter.call("exa", "search", 2 * CENT):
        pytest.fail("the call was made")
    assert meter.costs == ()
    assert [check.allowed for check in checks] == [False]


def test_a_call_is_written_once_at_its_real_charge():
    written = []
    meter = Meter(5 * CENT, on_cost=written.append)
    with meter.call("exa", "search", 5 * CENT) as call:
        call.charge(CENT)
    assert [(cost.usd, cost.estimated, cost.failed) for cost in written] == [(CENT, False, False)]
    assert meter.costs == tuple(written)
    assert meter.left_usd == 4 * CENT


@pytest.mark.parametrize("reported", ["-1", "NaN", "Infinity"])
def test_a_charge_that_is_no_amount_leaves_the_worst_case(reported):
    meter = Meter(CENT)
    with meter.call("treg", "enrich", CENT) as call:
        call.charge(Decimal(reported))
    assert [(cost.usd, cost.estimated) for cost in meter.costs] == [(CENT, True)]


def test_an_interrupted_call_costs_its_worst_case():
    meter = Meter(CENT)
    with pytest.raises(KeyboardInterrupt), meter.call("exa", "search", CENT):
        raise KeyboardInterrupt
    assert [(cost.usd, cost.estimated, cost.failed) for cost in meter.costs] == [(CENT, True, True)]


def test_a_call_killed_in_flight_counts_against_the_resumed_meter():
    saved = []
    with Meter(CENT, on_change=saved.append).call("exa", "search", CENT):
        resumed = Meter(CENT, spent=saved[-1])
    with pytest.raises(BudgetSpent), resumed.call("exa", "search", CENT):
        pass
    assert [len(costs) for costs in saved] == [1, 1]


def test_no_call_is_made_if_its_reservation_cannot_be_saved():
    def full_disk(_):
        raise OSError("full")

    meter = Meter(CENT, on_change=full_disk)
    with pytest.raises(OSError, match="full"), meter.call("exa", "search", CENT):
        pytest.fail("the call was made")
    assert meter.left_usd == CENT


def test_parallel_calls_use_the_cap_up_and_never_pass_it():
    highest, start = [], threading.Barrier(16)
    meter = Meter(10 * CENT, on_change=lambda costs: highest.append(sum(cost.usd for cost in costs)))

    def spend(_):
        start.wait()
        with meter.call("exa", "search", 4 * CENT) as call:
            threading.Event().wait(0.01)
            call.charge(CENT)

    with ThreadPoolExecutor(16) as pool:
        failures = [future.exception() for future in [pool.submit(spend, n) for n in range(16)]]
    assert meter.spent_usd == 7 * CENT
    assert sum(isinstance(failure, BudgetSpent) for failure in failures) == 9
    assert max(highest) <= 10 * CENT


def test_a_call_inside_a_call_does_not_wait_for_itself():
    meter = Meter(CENT)
    with meter.call("exa", "search", CENT), pytest.raises(BudgetSpent), meter.call("exa", "search", CENT):
        pass


def test_a_paid_call_raises_in_a_proof_but_not_in_another_lane():
    meter = Meter(CENT)

    def spend():
        with meter.call("anthropic", "patch", CENT):
            pass

    with no_models(), ThreadPoolExecutor(1) as other_lane:
        with pytest.raises(ModelCallInProof):
            spend()
        other_lane.submit(spend).result()
    assert len(meter.costs) == 1


def test_an_unknown_model_is_priced_as_the_dearest_and_never_as_free():
    usage = {"input_tokens": 1000, "output_tokens": 100}
    assert prices.price("claude-sonnet-5-6", **usage) == Decimal("0.003")
    assert prices.price("claude-haiku", **usage) is None
    assert prices.ceiling("claude-haiku", "anthropic", **usage) >= prices.price("claude-fable-5-2", **usage)
