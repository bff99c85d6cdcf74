"""A tab of Chromium, driven by Playwright."""

from contextlib import contextmanager
from urllib.parse import urlsplit

from playwright.sync_api import expect

expect.set_options(timeout=60_000)


@contextmanager
def tab(chromium, **options):
    """A page in which an error, a blocked resource, a dialog or a request to another host fails the test."""
    page, faults = chromium.new_page(**options), []

    def guard(route):
        if urlsplit(route.request.url).hostname in (None, "127.0.0.1"):
            route.continue_()
        else:
            faults.append(route.request.url)
            route.abort()

    page.route("**/*", guard)
    page.on("pageerror", faults.append)
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    yield page
    page.close()
    assert not faults
