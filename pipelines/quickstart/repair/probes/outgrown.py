"""Which dependency has moved on since its user was released: `outgrown NAME...`, a traceback's packages in order.

With one name, its own requirements are looked at. An answer has the first version that the user cannot have known.
"""

from __future__ import annotations

import importlib
import importlib.metadata
import json
import os
import re
import sys
import urllib.request
from pathlib import Path

# The page's own environment may have no pip, and pip has what is needed here.
sys.path += ["/usr/lib/python3/dist-packages", str(Path(os.__file__).with_name("site-packages"))]
DEFAULT_INDEX = importlib.import_module("pip._internal.models.index").PyPI.simple_url
versions = importlib.import_module("pip._vendor.packaging.version")
MAX_GUESSES = 3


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


def outgrown(user: str, dependency: str) -> object:
    released = first_uploads(user)[importlib.metadata.version(user)]
    uploads = first_uploads(dependency)
    known = max((versions.Version(version) for version, time in uploads.items() if time <= released), default=None)
    now = versions.Version(importlib.metadata.version(dependency))
    return min(
        (version for version in map(versions.Version, uploads) if known and known < version <= now), default=None
    )


def main(names: list[str]) -> None:
    owners = importlib.metadata.packages_distributions()
    user, *below = dict.fromkeys(owners.get(name, [name])[0].lower().replace("_", "-") for name in names)
    required = (
        re.split(r"[^\w.-]", line)[0].lower() for line in importlib.metadata.requires(user) or () if ";" not in line
    )
    for dependency in below[-1:] or list(required)[:MAX_GUESSES]:
        if version := outgrown(user, dependency):
            print("\nanswer", dependency, version, user, flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
