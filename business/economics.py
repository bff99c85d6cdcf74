"""The economics: measured costs set against the assumptions."""

from collections.abc import Iterable, Iterator
from datetime import date
from decimal import Decimal

from business import margins, plan, tiers
from business.facts import Fact
from business.sample import Sample
from models.economics import Economics
from models.money import dollars, rounded
from models.pricing import Assumptions
from models.receipt import Cap


def work_out(
    given: Assumptions,
    sample: Sample,
    today: date,
    *,
    source: str,
    account_months: Iterable[Fact] = (),
    cap_override: Decimal | None = None,
    notes: Iterable[str] = (),
) -> Economics:
    enough = sample.size >= given.enough_runs
    planned = rounded(sample.mean(), 6) if enough else given.assumed_run_usd
    caps = tiers.caps(given, tiers.measured_median(given, sample))
    if cap_override is not None:
        caps = tuple(Cap(tier=cap.tier, cap_usd=cap_override) for cap in caps)
    figures = tuple(margins.of_tier(given, cap, sample, planned) for cap in caps)
    return Economics(
        day=today,
        source=source,
        runs=sample.size,
        runs_with_model=sample.with_model().size,
        enough=enough,
        mean_usd=rounded(sample.mean()) if sample.size else None,
        median_usd=rounded(sample.median()) if sample.size else None,
        p95_usd=rounded(sample.p95()) if sample.size else None,
        planned_run_usd=planned,
        cap_override_usd=cap_override,
        tiers=figures,
        accounts=margins.of_accounts(given, account_months),
        plan=tuple(plan.project(given, name, figures, today) for name in given.scenarios),
        assumptions=given,
        notes=(*notes, *_caveats(given, sample, caps, cap_override)),
    )


def _caveats(given: Assumptions, sample: Sample, caps: tuple[Cap, ...], override: Decimal | None) -> Iterator[str]:
    paid = sample.with_model().size
    if sample.size < given.enough_runs:
        yield (
            f"Too few runs to plan on: {sample.size} of the {given.enough_runs} needed. "
            f"Margins and the plan assume {dollars(given.assumed_run_usd)} of model use a run."
        )
    elif not paid:
        yield "No run used a model, so these margins say nothing about running with a key."
    for cap in caps:
        if cap.assumed:
            yield f"The {cap.tier} cap is assumed until {given.enough_runs} runs have used a model ({paid} so far)."
        elif not cap.cap_usd and override is None:
            yield f"The {cap.tier} tier's price leaves nothing for models above its margin floor."
    if override is not None:
        yield f"What if: every tier's cap is {dollars(override)}. No real cap has changed."
