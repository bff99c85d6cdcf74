import pytest

from tests.repositories import git


@pytest.fixture
def repository(tmp_path):
    (folder := tmp_path / "a repo").mkdir()
    git(folder, "init")
    return folder
