"""The packages that a container holds after a run."""

import re
from pathlib import Path

from packaging.utils import canonicalize_name

from models.sandbox import Installed

SCRIPT = Path(__file__).parent / "data/inventory.sh"
PYPI = re.compile(r"^pypi\t(.+)-([^-\t]+)\.dist-info\t(local)?$", re.MULTILINE)
NPM = re.compile(r'^(.*/node_modules/(.+)/package\.json):"version": *"(.+)"$', re.MULTILINE)


def parse(output: str) -> tuple[Installed, ...]:
    found = [
        Installed(ecosystem="pypi", name=canonicalize_name(name), version=version, local=bool(local))
        for name, version, local in PYPI.findall(output)
    ]
    # A manifest may use the word again further down, so the first one counts.
    first = {manifest: (name, version) for manifest, name, version in reversed(NPM.findall(output))}
    found += [
        Installed(ecosystem="npm", name=name, version=version, local=f'{manifest}:"firstrunLocal"' in output)
        for manifest, (name, version) in reversed(first.items())
    ]
    return tuple(dict.fromkeys(found))
