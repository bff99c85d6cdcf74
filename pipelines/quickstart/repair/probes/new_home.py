"""Where a name that MODULE no longer has can be imported from: `new_home MODULE NAME`."""

from __future__ import annotations

import contextlib
import difflib
import importlib
import re
import sys
import warnings
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path


def names_in(module: str) -> list[str]:
    with contextlib.suppress(BaseException):
        return dir(importlib.import_module(module))
    return []


def defining(package: str, name: str) -> Iterator[str]:
    """The modules of `package` that define `name`, each after the packages above it, which may export it."""
    definition = re.compile(rf"^(?:(?:async )?def|class) {name}\b|^{name}\s*[:=]|^from \S+ import \*", re.MULTILINE)
    for root in map(Path, getattr(sys.modules.get(package), "__path__", ())):
        for file in sorted(root.rglob("*.py"), key=lambda file: (len(file.parts), file)):
            if definition.search(file.read_text(errors="replace")):
                parts = [
                    package,
                    *(part for part in file.relative_to(root).with_suffix("").parts if part != "__init__"),
                ]
                yield from (".".join(parts[:length]) for length in range(1, len(parts) + 1))


def dependencies(package: str) -> Iterator[str]:
    with contextlib.suppress(metadata.PackageNotFoundError):
        for requirement in metadata.requires(package) or ():
            if "extra" not in requirement:
                yield re.split(r"[^\w-]", requirement)[0].lower().replace("-", "_")


def homes(module: str, name: str) -> Iterator[str]:
    package = module.partition(".")[0]
    standard = [name] if name in getattr(sys, "stdlib_module_names", ()) else []
    for candidate in [package] * bool(names_in(package)) + [
        *defining(package, name),
        *standard,
        *dependencies(package),
    ]:
        if not re.search(r"\.(?:_|tests?\b)", candidate) and name in names_in(candidate):
            yield f"{candidate}.{name}"
    for other in difflib.get_close_matches(name, names_in(module), n=1, cutoff=0.82):
        yield f"{module}.{other}"


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for home in dict.fromkeys(homes(sys.argv[1], sys.argv[2])):
        print("\nanswer", home)
