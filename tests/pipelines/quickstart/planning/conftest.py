import textwrap

import pytest

from models.config import PlanOptions
from models.route import Page, Route, Source
from pipelines.pages.origin import format_of
from pipelines.quickstart.planning.plan import plan


@pytest.fixture(scope="session")
def planned():
    """The runbook of a page that is given as indented text."""

    def run(text, name="page.md", section=None, package=None, **options):
        text = textwrap.dedent(text).lstrip("\n") if text.startswith("\n ") else text
        page = Page(target=name, path=name, format=format_of(name, text), section=section)
        route = Route(pages=(page,), sources=(Source(path=name, text=text),), package=package)
        return plan(route, PlanOptions(**options))

    return run
