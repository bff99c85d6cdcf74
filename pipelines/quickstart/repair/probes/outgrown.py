"""The dependency in a traceback that has moved on since its user was released: `outgrown MODULE...`, outermost first.

The answer is the package and its first version that the user cannot have known.
"""

from __future__ import annotations

import importlib
import importlib.metadata
import json
import os
import sys
import urllib.request
from pathlib import Path

# The page's own environment may have no pip, and pip has what is needed here.
sys.path += ["/usr/lib/python3/dist-packages", str(Path(os.__file__).with_name("site-packages"))]
DEFAULT_INDEX = importlib.import_module("pip._internal.models.index").PyPI.simple_url
versions = importlib.import_module("pip._vendor.packaging.version")


def first_uploads(package: str) -> dict[str, str]:
    index = os.environ.get("PIP_INDEX_URL", DEFAULT_INDEX).rstrip("/")
    request = urllib.request.Request(f"{index}/{package}/", headers={"Accept": "application/vnd.pypi.simple.v1+json"})
    with urllib.request.urlopen(request, timeout=30) as reply:
        page = json.load(reply)
    stable = [version for version in page["versions"] if version.replace(".", "").isdigit()]
    return {
        version: min(times)
        for version in stable
        if (times := [file["upload-time"] for file in page["files"] if is_of(file["filename"], version)])
    }


def is_of(filename: str, version: str) -> bool:
    return any(f"-{version}{ending}" in filename for ending in ("-", ".tar", ".zip"))


def main(modules: list[str]) -> None:
    owners = importlib.metadata.packages_distributions()
    packages = [owners[module][0].lower().replace("_", "-") for module in modules if module in owners]
    user, dependency = packages[0], packages[-1]
    released = first_uploads(user)[importlib.metadata.version(user)]
    uploads = first_uploads(dependency)
    known = max((versions.Version(version) for version, time in uploads.items() if time <= released), default=None)
    later = [version for version in map(versions.Version, uploads) if known and version > known]
    if user != dependency and later and min(later) <= versions.Version(importlib.metadata.version(dependency)):
        print("\nanswer", dependency, min(later), user)


if __name__ == "__main__":
    main(sys.argv[1:])
