import shutil

import pytest
from playwright.sync_api import sync_playwright


# Not for the session: Playwright runs an event loop, beside which no other test could start one.
@pytest.fixture(scope="module")
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))
