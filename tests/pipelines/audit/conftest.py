import pytest

from tests.histories import History


@pytest.fixture
def acme(tmp_path):
    return History(tmp_path / "acme")
