"""The tables of knowledge in `data/`."""

from pathlib import Path

from pipelines.tables import tables_in

table = tables_in(Path(__file__).with_name("data"))
