"""What a figure rests on. Once any of it moves, the figure says nothing about today's product."""

import hashlib
import os
import platform
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path

ROOT = Path(__file__).parent.parent
LIBRARIES = ("dlt", "docker", "duckdb", "markdown-it-py", "prefect", "pydantic", "tree-sitter")


def basis(name: str, sources: Iterable[str]) -> dict[str, str]:
    """The benchmark's own file counts as source, since it sets the input's size."""
    digest = hashlib.sha256()
    for source in (f"benchmarks/{name}.py", *sources):
        for file in sorted([ROOT / source, *(ROOT / source).rglob("*")]):
            if file.is_file() and file.suffix != ".pyc":
                digest.update(file.relative_to(ROOT).as_posix().encode() + file.read_bytes())
    return {
        "source": digest.hexdigest()[:16],
        "versions": ", ".join(
            [f"Python {platform.python_version()}", *(f"{each} {version(each)}" for each in LIBRARIES)]
        ),
        "machine": f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores",
    }
