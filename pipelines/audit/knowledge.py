"""The tables in `data/`."""

import re
from functools import cache
from pathlib import Path

from pipelines.tables import tables_in

DATA = Path(__file__).with_name("data")
table = tables_in(DATA)


@cache
def pattern(name: str, key: str) -> re.Pattern[str]:
    return re.compile(table(name)[key], re.VERBOSE | re.IGNORECASE)


@cache
def listed(name: str, key: str) -> frozenset[str]:
    return frozenset(table(name)[key].split())
