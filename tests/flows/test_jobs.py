import pytest

from flows import catalog
from flows.jobs import runs
from models.errors import BadInput


def test_a_flow_refuses_a_wrong_parameter_before_it_starts():
    assert catalog.find("nightly").arguments({"lanes": "5"})["runs"] == {"lanes": 5}
    for given, message in (({"lanes": "many"}, "valid integer"), ({"lane": "5"}, "it takes"), ({"budget": "-1"}, "0")):
        with pytest.raises(BadInput, match=message):
            catalog.find("runs").arguments(given)


def test_two_stages_never_share_a_parameter(tmp_path):
    arguments = catalog.find("nightly").arguments({"targets": tmp_path / "pages", "audit_targets": tmp_path / "repos"})
    assert (arguments["runs"], arguments["audit"]) == ({"targets": tmp_path / "pages"}, {"targets": tmp_path / "repos"})


def test_the_bundled_examples_get_no_settings_from_a_project_that_holds_the_installation(tmp_path, monkeypatch):
    (tmp_path / "firstrun.toml").write_text('image = "node:22"')
    (installed := tmp_path / ".venv/firstrun/examples").mkdir(parents=True)
    for page in (installed / "passing.md", tmp_path / "start.md"):
        page.write_text("# Start")
    monkeypatch.setattr(runs, "files", lambda _: installed.parent)
    (example,) = runs._examples()
    images = [runs._own_options(target).sandbox.image for target in (example.target, str(tmp_path / "start.md"))]
    assert images == [None, "node:22"]
