"""Set the meter beside each record of a run's calls. The differences add up to the gap, and each has a cause."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import timedelta
from decimal import Decimal

from business.facts import Fact
from models.money import dollars
from models.reconciled import Cause, Difference, Reconciled, Totals, Witness
from models.trace import COUNTS
from pipelines.judges import prices
from pipelines.traces.recorder import span_id_of

NEAR = timedelta(seconds=5)
ROUNDING = Decimal("0.000001")


def reconcile(run_id: str, costs: Sequence[Fact], records: Sequence[Fact], findings: Sequence[Fact]) -> Reconciled:
    witnesses: dict[str, list[Fact]] = defaultdict(list, firstrun=[])
    for record in records:
        if record["tracer"] or record["source"] != "file":
            name = record["source"] if record["source"] != "file" else f"{record['tracer']} file"
            witnesses[name] += [record | {"usd": _usd(record)}] if record["tracer"] else []
    traces = []
    for name, calls in witnesses.items():
        # Only FirstRun's own spans show what a search or a fetch cost.
        metered = [cost for cost in costs if name == "firstrun" or cost["model"]]
        tracer = calls[0]["tracer"] if calls else None
        known = [finding for finding in findings if finding["library"] == tracer]
        differences = [_cited(found, known) for found in _differences(metered, calls)]
        if others := sum(cost["usd"] for cost in costs if cost not in metered):
            says = "Calls to services other than a model have no tokens, so this record gives them no price."
            differences.append(Difference(cause="no_span", usd=-others, explanation=says))
        traces.append(Witness(name=name, totals=_totals(calls), differences=tuple(differences)))
    return Reconciled(run_id=run_id, meter=_totals(costs), traces=tuple(traces))


def _totals(calls: Sequence[Fact]) -> Totals:
    sums = {name: sum(call[name] or 0 for call in calls) for name in ("input_tokens", "output_tokens", "usd")}
    return Totals(calls=len(calls), **sums)


def _usd(call: Fact) -> Decimal:
    """What the span says that it cost, or else what its tokens cost at list price."""
    if call["cost_usd"] is not None:
        return Decimal(call["cost_usd"])
    counts = {name: call[name] or 0 for name in COUNTS}
    return prices.price(call["model"] or "", provider=None, at=call["started"], **counts) or Decimal(0)


def _differences(costs: Sequence[Fact], calls: Sequence[Fact]) -> Iterator[Difference]:
    left = {call["span_id"]: call for call in calls}
    paired = {cost["id"]: left.pop(span_id_of(cost["id"]), None) for cost in costs}
    for cost in costs:
        call = paired[cost["id"]] or _nearest(cost, left)
        cause, says = _compared(cost, call) if call else _missing(cost)
        if cause:
            usd = (call["usd"] if call else 0) - cost["usd"]
            yield Difference(cause=cause, usd=usd, explanation=f"The {cost['purpose']} call {cost['id']} {says}.")
    for call in left.values():
        says = f"The span {call['span_id']} is a call to {call['model']} that did not go through the meter."
        yield Difference(cause="unmetered", usd=call["usd"], explanation=says)


def _nearest(cost: Fact, left: dict[str, Fact]) -> Fact | None:
    """Another tracer's span has an id of its own, but began when the call did."""
    gaps = {
        name: abs(call["started"] - cost["called"])
        for name, call in left.items()
        if call["started"] and call["tracer"] != "firstrun" and call["model"] == cost["model"]
    }
    name = min(gaps, key=gaps.__getitem__, default=None)
    return left.pop(name) if name and gaps[name] < NEAR else None


def _missing(cost: Fact) -> tuple[Cause, str]:
    if cost["failed"] and cost["estimated"]:
        return "killed", "never ended, so it has no span, and the meter counts its worst case"
    return "no_span", "has no span here: the tracer wrote none, or its export was lost"


def _compared(cost: Fact, call: Fact) -> tuple[Cause | None, str]:
    read, written = ((call[name] or 0) - cost[name] for name in ("input_tokens", "output_tokens"))
    cached = cost["cache_read_tokens"] + cost["cache_write_tokens"]
    if not read and not written:
        if abs(call["usd"] - cost["usd"]) <= ROUNDING:
            return None, ""
        if cost["estimated"]:
            return "price", "has no known charge, so the meter counts its worst case"
        return "price", f"has the same tokens, priced at {dollars(call['usd'])} in place of {dollars(cost['usd'])}"
    if call["input_tokens"] is None or call["output_tokens"] is None:
        return "no_tokens", "has a span without its token counts"
    if read == -cached and not written:
        return "cache_left_out", f"has a span that leaves out its {cached:,} cached tokens"
    counts = f"{call['input_tokens']:,} in and {call['output_tokens']:,} out"
    says = f"has a span of {counts}, where the provider billed {cost['input_tokens']:,} and {cost['output_tokens']:,}"
    return "too_many" if written > 0 and not read else "unexplained", says


def _cited(difference: Difference, findings: Sequence[Fact]) -> Difference:
    if finding := next((finding for finding in findings if finding["symptom"] == difference.cause), None):
        cited = (
            f" A sweep of {finding['library']} {finding['version']} found this ({finding['id']}): {finding['title']}."
        )
        return difference.model_copy(update={"finding": finding["id"], "explanation": difference.explanation + cited})
    return difference.model_copy(update={"cause": "unexplained"}) if difference.cause == "too_many" else difference
