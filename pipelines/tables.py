"""Tables of knowledge: TOML files beside the code that reads them."""

import tomllib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any


def tables_in(folder: Path) -> Callable[[str], dict[str, Any]]:
    """A function from a table's name to its contents. Each file is read once."""

    @cache
    def table(name: str) -> dict[str, Any]:
        return tomllib.loads((folder / f"{name}.toml").read_text("utf-8"))

    return table
