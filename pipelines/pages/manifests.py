"""The package that a page's repository builds."""

import json
import re
import tomllib
from contextlib import suppress
from pathlib import Path

from pipelines.text import decode


def package_of(page: Path, root: Path) -> str | None:
    """`pypi:NAME` or `npm:NAME`, from the nearest manifest that names one."""
    for folder in (each for each in page.parents if each.is_relative_to(root)):
        for manifest, read in READERS.items():
            with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
                if (folder / manifest).is_file() and (package := read(decode((folder / manifest).read_bytes()))):
                    return package
    return None


def _pyproject(text: str) -> str:
    manifest = tomllib.loads(text)
    return f"pypi:{(manifest.get('project') or manifest['tool']['poetry'])['name']}"


def _setup(text: str) -> str | None:
    named = re.search(r"""(?m)(?:^name *= *|\bname=["'])(\w[\w.-]*)""", text)
    return f"pypi:{named[1]}" if named else None


def _npm(text: str) -> str | None:
    manifest = json.loads(text)
    return None if manifest.get("private") else f"npm:{manifest['name']}"


READERS = {"pyproject.toml": _pyproject, "setup.cfg": _setup, "setup.py": _setup, "package.json": _npm}
