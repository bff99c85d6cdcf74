"""Which of the listed pages are due tonight, under each account's tier."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import date
from decimal import Decimal

from models.config import Labels
from models.pricing import DAYS_APART, Assumptions, Slot

SPELLINGS = {"daily": "nightly"}


def select(
    pages: Sequence[tuple[str, Labels]],
    given: Assumptions,
    caps: Mapping[str, Decimal],
    last_run: Mapping[tuple[str | None, str], date],
    today: date,
) -> list[Slot]:
    """A slot for each page, in order. `last_run` is keyed by account and target."""
    tiers_of: dict[str | None, set[str]] = defaultdict(set)
    for _, labels in pages:
        if labels.account and labels.tier:
            tiers_of[labels.account].add(labels.tier.lower())
    places: dict[str, dict[str, int]] = defaultdict(dict)
    slots = []
    for target, labels in pages:
        named = tiers_of[labels.account] or ({labels.tier.lower()} if labels.tier else set())
        cadence = SPELLINGS.get(asked := (labels.cadence or "").lower(), asked)
        if fault := _fault(labels.account, named, cadence, given):
            slots.append(Slot(target=target, labels=labels, held=fault))
            continue
        name = min(named, default=None)
        tier = given.tiers[name] if name else None
        # A row may ask for less than its tier gives, never for more.
        cadence = max(cadence or "nightly", tier.cadence if tier else "nightly", key=DAYS_APART.__getitem__)
        held = _not_due(last_run.get((labels.account, target)), cadence, today)
        if tier and labels.account:
            listed = places[labels.account]
            if listed.setdefault(target, len(listed)) >= tier.quickstarts:
                held = f"{labels.account} lists more pages than the {tier.quickstarts} that the {name} tier covers"
        labels = labels.model_copy(update={"tier": name, "cadence": cadence})
        slots.append(Slot(target=target, labels=labels, cap_usd=caps[name] if name else None, held=held))
    return slots


def _fault(account: str | None, tiers: set[str], cadence: str, given: Assumptions) -> str | None:
    if unknown := tiers - given.tiers.keys():
        return f"there is no tier named {min(unknown)!r}; choose from {', '.join(given.tiers)}"
    if len(tiers) > 1:
        return f"{account} is listed under {' and '.join(sorted(tiers))}; give it one tier"
    if cadence and cadence not in DAYS_APART:
        return f"there is no cadence named {cadence!r}; choose from {', '.join(DAYS_APART)}"
    return None


def _not_due(last: date | None, cadence: str, today: date) -> str | None:
    if last is None or (today - last).days >= DAYS_APART[cadence]:
        return None
    return f"it runs {cadence}, and last ran on {last}"
