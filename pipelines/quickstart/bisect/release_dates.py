"""Runs in the registry's container: prints each release of a Python package with the time of its first file."""

import json
import os
import sys

from pypi_simple import ACCEPT_JSON_PREFERRED, PYPI_SIMPLE_ENDPOINT, PyPISimple

if __name__ == "__main__":
    with PyPISimple(os.environ.get("PIP_INDEX_URL", PYPI_SIMPLE_ENDPOINT), accept=ACCEPT_JSON_PREFERRED) as index:
        files = index.get_project_page(sys.argv[1]).packages
    dated = [(file.upload_time.isoformat(), file.version) for file in files if file.upload_time and not file.is_yanked]
    print(json.dumps({version: time for time, version in sorted(dated, key=str, reverse=True) if version}))
