"""The tables in `data/`."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

DATA = Path(__file__).with_name("data")


@cache
def table(name: str) -> dict[str, Any]:
    return tomllib.loads((DATA / f"{name}.toml").read_text(encoding="utf-8"))


@cache
def pattern(name: str, key: str) -> re.Pattern[str]:
    return re.compile(table(name)[key], re.VERBOSE | re.IGNORECASE)


@cache
def listed(name: str, key: str) -> frozenset[str]:
    return frozenset(table(name)[key].split())
