"""The package behind MODULE, and its first line of releases without NAME: `last_release MODULE NAME`."""

from __future__ import annotations

import importlib.metadata
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

# The page's own environment may have no pip.
PIP = [shutil.which("pip", path="/usr/local/bin:/usr/bin") or "pip", "--disable-pip-version-check"]
MAX_LINES = 40


def older_lines(package: str) -> list[tuple[str, str]]:
    """Each major.minor line up to the installed one, newest first, with its last release."""
    listing = subprocess.run([*PIP, "index", "versions", package], capture_output=True, text=True).stdout
    installed = line_of(importlib.metadata.version(package))
    lines: dict[tuple[int, ...], str] = {}
    for version in listing.partition("Available versions:")[2].partition("\n")[0].replace(",", " ").split():
        if line_of(version) <= installed:
            lines.setdefault(line_of(version), version)
    return [(".".join(map(str, line)).removesuffix(".0"), version) for line, version in lines.items()]


def line_of(version: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", version)[:2]))


def has(package: str, version: str, module: str, name: str) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        install = ["install", "--no-deps", "--no-compile", "--only-binary", ":all:", "--target", folder]
        subprocess.run([*PIP, *install, f"{package}=={version}"], capture_output=True)
        place = Path(folder, *module.split("."))
        sources = [file for file in (place.with_suffix(".py"), place / "__init__.py") if file.exists()]
        if not name or (place / name).exists() or (place / f"{name}.py").exists():
            return bool(sources)
        # A module that only names it in a string is warning that it is gone.
        binding = rf"^\s*(?:(?:async )?def |class |from \S+ import .*|import .*)?\b{name}\b(?![\"'.])|name == .{name}.:"
        return any(re.search(binding, file.read_text(errors="replace"), re.MULTILINE) for file in sources)


def main(module: str, name: str) -> None:
    for package in importlib.metadata.packages_distributions().get(module.partition(".")[0], [])[:1]:
        lines = older_lines(package)[:MAX_LINES]
        for index, (_, version) in enumerate(lines[1:]):
            if has(package, version, module, name):
                print("\nanswer", package.lower(), lines[index][0])
                return


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2])
