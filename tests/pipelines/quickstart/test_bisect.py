from datetime import UTC, datetime

import pytest

from models.followups import Release
from pipelines.quickstart.bisect import registry
from tests.quickstarts import runbook_of, sh


@pytest.mark.parametrize(
    ("command", "asked"),
    [
        ('pip install -U "a[b]>=1" c && pip install d', ["a[b]>=1", "c", "d"]),
        ("uv pip install --python 3.12 --target libs -r more.txt a", ["a"]),
        ("pip install --only-binary a b ./c d-1-py3-none-any.whl", ["b"]),
        ("npm install a", []),
    ],
)
def test_only_named_python_packages_are_resolved_as_of_a_day(command, asked):
    assert registry.requirements(runbook_of(sh(command)).steps) == asked


@pytest.mark.parametrize(("high", "last"), [("2.0.0", "2.0.0"), ("2.0.0-next.3", "1.1.0"), ("2.0.0rc1", "1.1.0")])
def test_a_pre_release_stands_before_its_release(high, last):
    releases = [Release(version=name, released=datetime.now(UTC)) for name in ("1.0.0", "1.1.0", "2.0.0")]
    assert registry.between(releases, "0", high)[-1].version == last
