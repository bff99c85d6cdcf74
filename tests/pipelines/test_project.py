import pytest

from models.errors import BadInput
from pipelines import project

SETTINGS = """
pages = ["README.md", "docs/t*.md"]
step-timeout = 30
setup = "export A=1"
values = { "<Name>" = "café", PORT = 80 }

[[routes]]
pages = ["README.md#install", "docs/tour.md"]
skip = ["publish"]
"""


@pytest.fixture(autouse=True)
def repository(tmp_path, monkeypatch):
    for name in (".git", "docs"):
        (tmp_path / name).mkdir()
    for name in ("README.md", "docs/tour.md"):
        (tmp_path / name).write_text("# Install")
    monkeypatch.chdir(tmp_path / "docs")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "windows-1252"])
def test_the_settings_name_pages_and_routes(tmp_path, encoding):
    (tmp_path / "firstrun.toml").write_bytes(SETTINGS.replace("\n", "\r\n").encode(encoding))
    readme, tour, route = project.jobs([])
    assert (readme.targets, tour.targets) == ((f"{tmp_path}/README.md",), (f"{tmp_path}/docs/tour.md",))
    assert (readme.options.plan.skip, route.options.plan.skip) == ((), ("publish",))
    assert (route.options.step_timeout, route.options.setup) == (30, ("export A=1",))
    assert route.options.plan.values == {"<Name>": "café", "PORT": "80"}
    assert project.jobs(["../README.md#install", "tour.md"])[0].options == route.options


def test_pyproject_holds_the_same_settings_which_only_the_projects_pages_get(tmp_path):
    (tmp_path / "pyproject.toml").write_text('[tool.firstrun]\nimage = "node:22"\npages = ["npm:ours"]')
    assert project.jobs(["tour.md"])[0].options.sandbox.image == "node:22"
    assert project.jobs(["npm:ours"])[0].options.sandbox.image == "node:22"
    assert project.jobs(["pypi:acme"])[0].options.sandbox.image is None


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("pagse = []", "unknown setting pagse"),
        ("step_timeout = -1", "step_timeout"),
        ("python = 3.10", "python"),
        ("pages = [", "not valid TOML"),
        ("tool = 1", "unknown setting tool"),
        ('pages = ["*.rst"]', "No file"),
        ("", "Name a page"),
    ],
)
def test_bad_settings_are_refused_by_name(tmp_path, text, message):
    (tmp_path / "firstrun.toml").write_text(text)
    with pytest.raises(BadInput, match=message):
        project.jobs([])


def test_the_settings_give_the_containers_limits(tmp_path):
    (tmp_path / "firstrun.toml").write_text("memory_mb = 512\ndisk_mb = 100")
    (tmp_path / "page.md").write_text("# Page")
    sandbox = project.jobs([str(tmp_path / "page.md")])[0].options.sandbox
    assert (sandbox.memory_mb, sandbox.disk_mb, sandbox.processes) == (512, 100, 1024)
