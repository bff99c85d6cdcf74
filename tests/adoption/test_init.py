"""`firstrun init`: the settings and the workflow that it writes."""

import json
import subprocess
from importlib.metadata import PathDistribution

import yaml

from flows import adopt
from tests.quickstarts import sh
from tests.repositories import commit, git


def test_init_finds_the_quickstarts_and_overwrites_nothing(cli, repository):
    (repository / "docs/v1.0").mkdir(parents=True)
    for name in ("README.md", "docs/getting-started.md", "docs/v1.0/quickstart.md", "docs/api.md"):
        (repository / name).write_text(sh("ls"))
    (repository / "docs/tutorial.md").write_text("Soon.\n")
    first = cli("init", "--action", "acme/firstrun@v1", "--json", cwd=repository / "docs").json
    assert first["pages"] == {"README.md": 1, "docs/getting-started.md": 1}
    workflow = (repository / ".github/workflows/firstrun.yml").read_text()
    assert "uses: acme/firstrun@v1" in workflow and "local:" not in workflow
    assert len(cli("plan", "--json", cwd=repository).json["plans"]) == 2
    assert cli("init", "--json", cwd=repository).json["kept"] == first["written"]


def test_init_takes_the_pages_that_the_settings_list(cli, repository):
    (repository / "start.md").write_text(sh("ls"))
    assert "write pages = " in cli("init", cwd=repository).err
    (repository / "README.md").write_text(sh("ls"))
    (repository / "firstrun.toml").write_text("step_timeout = 5")
    assert 'add pages = ["README.md"]' in cli("init", cwd=repository).err
    (repository / "firstrun.toml").write_text('pages = ["start.md"]')
    done = cli("init", "--json", cwd=repository).json
    assert (done["pages"], done["kept"]) == ({"start.md": 1}, ["firstrun.toml"])


def installed_from(monkeypatch, folder, origin):
    (folder / "direct_url.json").write_text(json.dumps(origin))
    monkeypatch.setattr(adopt, "distribution", lambda _: PathDistribution(folder))


def test_a_workflow_with_no_action_fails_and_says_why_until_one_is_named(context, repository, tmp_path, monkeypatch):
    installed_from(monkeypatch, tmp_path, {"url": (tmp_path / "firstrun.whl").as_uri(), "archive_info": {}})
    (repository / "README.md").write_text(sh("ls"))
    file = repository / adopt.WORKFLOW
    assert "--action" in adopt.adopt(context, repository, None, None).remedy
    checkout, step = yaml.safe_load(file.read_text())["jobs"]["firstrun"]["steps"]
    done = subprocess.run(["bash", "-ec", step["run"]], capture_output=True, text=True)
    assert done.returncode == 1 and done.stdout.startswith("::error::") and "firstrun init --action" in done.stdout

    file.write_text(file.read_text().replace("timeout-minutes: 60", "timeout-minutes: 9"))
    assert adopt.adopt(context, repository, "acme/firstrun@v1", [[str(repository / "README.md")]]).remedy is None
    job = yaml.safe_load(file.read_text())["jobs"]["firstrun"]
    assert job["timeout-minutes"] == 9
    assert [step["uses"] for step in job["steps"]] == [checkout["uses"], "acme/firstrun@v1"]


def test_the_action_is_the_clones_origin_at_the_newest_commit_that_it_has(context, repository, tmp_path, monkeypatch):
    (repository / "README.md").write_text(sh("ls"))
    commit(repository)
    pushed = git(repository, "rev-parse", "HEAD")
    git(tmp_path, "clone", str(repository), "my clone")
    git(clone := tmp_path / "my clone", "remote", "set-url", "origin", "git@github.com:acme/firstrun.git")
    (clone / "notes.txt").write_text("Not pushed.")
    commit(clone)
    installed_from(monkeypatch, tmp_path, {"url": clone.as_uri(), "dir_info": {}})
    assert adopt.adopt(context, repository, None, None).action == f"acme/firstrun@{pushed}"
    assert f"uses: acme/firstrun@{pushed}" in (repository / adopt.WORKFLOW).read_text()
