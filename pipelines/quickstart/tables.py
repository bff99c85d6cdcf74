"""The tables of knowledge in `data/`."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any


@cache
def table(name: str) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).with_name("data") / f"{name}.toml").read_text("utf-8"))


@cache
def cue(name: str) -> re.Pattern[str]:
    """One pattern for all the entries of a list in `cues.toml`."""
    return re.compile("|".join(f"(?:{pattern})" for pattern in table("cues")[name]), re.IGNORECASE | re.MULTILINE)
