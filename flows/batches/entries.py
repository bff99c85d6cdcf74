"""What can be settled about a batch before Prefect starts."""

from collections.abc import Sequence
from functools import cache

from business.schedule import SPELLINGS
from flows import tiers
from models.batch import Entry
from models.config import RunOptions
from models.context import Context
from models.errors import BadInput, OverLimit
from models.pricing import DAYS_APART

MAX_LANES = 256


def check(options: RunOptions, lanes: int, dask: str | None) -> None:
    if not 1 <= lanes <= MAX_LANES:
        raise OverLimit(f"--lanes takes a number from 1 to {MAX_LANES}.")
    if dask and options.sandbox.local:
        raise BadInput("--local names a folder on this machine, which Dask workers do not have; leave one out.")
    if dask and options.secrets and not dask.startswith("tls://"):
        raise BadInput("--secret would cross the network in the clear; give --dask a tls:// address.")


def under_tiers(context: Context, entries: Sequence[Entry], tier: str | None = None) -> list[Entry]:
    """Give each entry its tier's cap. `tier` is for those that name none."""
    cap_for = cache(lambda name: tiers.cap_for(context, name))
    if tier:
        cap_for(tier)

    def capped(entry: Entry) -> Entry:
        name = entry.labels.tier or (tier and tier.strip().lower())
        cadence = SPELLINGS.get(entry.labels.cadence or "", entry.labels.cadence)
        labels = entry.labels.model_copy(update={"tier": name, "cadence": cadence})
        try:
            if cadence and cadence not in DAYS_APART:
                raise BadInput(f"There is no cadence named {cadence!r}; choose from {', '.join(DAYS_APART)}.")
            return entry.model_copy(update={"labels": labels, "cap_usd": cap_for(name) if name else None})
        except BadInput as error:
            return entry.model_copy(update={"refused": str(error)})

    return [capped(entry) for entry in entries]
