"""The cues and estimates in `radar.toml`."""

from functools import partial
from pathlib import Path

from pipelines.tables import tables_in

table = partial(tables_in(Path(__file__).parent), "radar")
