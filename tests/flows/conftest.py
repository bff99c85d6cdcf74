"""One real Prefect server for every test, on either worker."""

import os

import httpx
import pytest

from firstrun.prefect_api import own_server
from tests.conftest import bare_context


class Prefect:
    def __init__(self, context, url):
        self.context, self.url, self.env = context, url, {"PREFECT_API_URL": url}

    def find(self, kind, **filters):
        """Such as `find("artifacts")`."""
        return httpx.post(f"{self.url}/{kind}/filter", json=filters, timeout=60).raise_for_status().json()


@pytest.fixture(scope="module")
def prefect(tmp_path_factory):
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "orchestrator"
    folder.mkdir(exist_ok=True)
    context = bare_context(folder)
    with own_server(context) as url:
        yield Prefect(context, url)
