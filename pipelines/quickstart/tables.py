"""The tables of knowledge in `data/`."""

import re
from functools import cache
from pathlib import Path

from pipelines.tables import tables_in

table = tables_in(Path(__file__).with_name("data"))


@cache
def cue(name: str) -> re.Pattern[str]:
    """One pattern for all the entries of a list in `cues.toml`."""
    return re.compile("|".join(f"(?:{pattern})" for pattern in table("cues")[name]), re.IGNORECASE | re.MULTILINE)
