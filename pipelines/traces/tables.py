"""The tables of knowledge in `data/`."""

from pathlib import Path

from pipelines.tables import tables_in

DATA = Path(__file__).with_name("data")
table = tables_in(DATA)
