"""The tiers, and the most that a run on each may spend on models."""

import tomllib
from decimal import ROUND_DOWN, Decimal
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from business.sample import Sample
from models.errors import BadInput, DamagedRecord, NotFound
from models.money import rounded
from models.pricing import Assumptions, Median, Tier
from models.receipt import Cap, PriceList
from pipelines import evidence

FILE, MEDIAN = "assumptions.toml", "median.json"
SMALLEST_CAP = Decimal("0.0001")


def assumptions(home: Path | None = None) -> Assumptions:
    """The bundled assumptions, under whatever the home's own file changes."""
    path = Path(__file__).with_name(FILE)
    try:
        values = tomllib.loads(path.read_text("utf-8"), parse_float=Decimal)
        if home and (home / FILE).exists():
            from pipelines.sheets import read_text

            path = home / FILE
            values = _merged(values, tomllib.loads(read_text(path), parse_float=Decimal))
        loaded = Assumptions.model_validate(values)
    except tomllib.TOMLDecodeError as error:
        raise BadInput(f"{path} is not valid TOML: {error}.") from None
    except ValidationError as error:
        problem = error.errors()[0]
        raise BadInput(f"{path}: {'.'.join(map(str, problem['loc']))}: {problem['msg']}.") from None
    for name, scenario in loaded.scenarios.items():
        if unknown := scenario.signups.keys() - loaded.tiers.keys():
            raise BadInput(f"{path}: scenarios.{name}.signups names {min(unknown)}, which is not a tier.")
    return loaded


def _merged(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in changes.items():
        key = key.lower()
        merged[key] = _merged(base.get(key, {}), value) if isinstance(value, dict) and _is_table(base, key) else value
    return merged


def _is_table(values: dict[str, Any], key: str) -> bool:
    return isinstance(values.get(key, {}), dict)


def find(given: Assumptions, name: str) -> Tier:
    try:
        return given.tiers[name.strip().lower()]
    except KeyError:
        raise BadInput(f"There is no tier named {name!r}; choose from {', '.join(given.tiers)}.") from None


def cap(given: Assumptions, tier: Tier, median: Decimal | None = None) -> Decimal:
    """A paid tier's cap keeps its margin at the floor. A free tier's is what a run that uses a model tends to cost."""
    if not tier.price_usd:
        return median or given.assumed_run_usd
    room = tier.price_usd * (1 - given.margin_floor) / tier.runs_a_month - given.compute_usd
    return max(room, Decimal(0)).quantize(SMALLEST_CAP, ROUND_DOWN)


def measured_median(given: Assumptions, sample: Sample) -> Decimal | None:
    """The median cost of the runs that used a model, once there are enough of them."""
    paid = sample.with_model()
    return max(rounded(paid.median()), SMALLEST_CAP) if paid.size >= given.enough_runs else None


def caps(given: Assumptions, median: Decimal | None) -> tuple[Cap, ...]:
    return tuple(
        Cap(tier=name, cap_usd=cap(given, tier, median), assumed=not tier.price_usd and median is None)
        for name, tier in given.tiers.items()
    )


def price_list(home: Path) -> PriceList:
    """Today's prices. The median is the one last measured, so that ending a run needs no query."""
    given = assumptions(home)
    try:
        median = evidence.load(home / MEDIAN, Median).usd
    except (NotFound, DamagedRecord):
        median = None
    return PriceList(compute_usd=given.compute_usd, caps=caps(given, median))
