"""FirstRun installed outside its checkout, and used in a folder whose own names could hide its packages."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import yaml

from tests.conftest import ROOT
from tests.quickstarts import sh
from tests.repositories import commit, git

UV = [sys.executable, "-m", "uv"]


def copy_of_the_checkout(folder):
    names = subprocess.check_output(["git", "ls-files", "-z", "-co", "--exclude-standard"], cwd=ROOT, text=True)
    for name in filter(None, names.split("\0")):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    git(folder, "init")
    commit(folder)
    return folder


def install(source, folder):
    """Only FirstRun is installed anew. Its dependencies are this environment's, which are already compiled."""
    subprocess.run([*UV, "venv", "-q", "--python", sys.executable, folder], check=True)
    subprocess.run([*UV, "pip", "install", "-q", "--no-deps", "--python", folder, source], check=True)
    (packages,) = folder.glob("lib/*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    return {file.relative_to(packages) for file in packages.rglob("*") if "-info" not in str(file)}


def test_a_wheel_and_a_git_url_both_work_beside_the_users_own_models(tmp_path, environment):
    checkout = copy_of_the_checkout(tmp_path / "checkout")
    subprocess.run([*UV, "build", "-q", "--wheel", "-o", tmp_path, checkout], check=True)
    assert install(*tmp_path.glob("*.whl"), tmp_path / "wheel") == install(f"git+file://{checkout}", tmp_path / "git")

    (project := tmp_path / "project/reports").mkdir(parents=True)
    for name in ("__init__.py", "../models.py"):
        (project / name).write_text("raise SystemExit('This is the project of the user.')")
    (tmp_path / "project/page.md").write_text(sh("python –version"))
    (tmp_path / "home").mkdir()
    (tmp_path / "home/targets.txt").write_text("page.md\n")

    def run(kind, *arguments):
        return subprocess.run(
            [tmp_path / kind / "bin/firstrun", *arguments],
            cwd=project.parent,
            env=environment,
            capture_output=True,
            text=True,
        )

    assert "proven fix" in run("wheel", "page.md").stdout
    nightly = run("git", "flow", "nightly")
    assert nightly.returncode == 0, nightly.stdout + nightly.stderr
    assert run("wheel", "sql", "SELECT count(*) FROM runs WHERE status = 'verified'", "--csv").stdout.split()[-1] == "2"


def test_the_actions_install_step_puts_firstrun_on_the_path(tmp_path, environment):
    step = next(step for step in yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"] if "run" in step)
    runner = {
        "RUNNER_TEMP": tmp_path,
        "GITHUB_ACTION_PATH": ROOT,
        "GITHUB_PATH": tmp_path / "path",
        "GITHUB_ENV": tmp_path / "env",
    }
    uv = {
        "UV_CACHE_DIR": subprocess.check_output([*UV, "cache", "dir"], text=True).strip(),
        "UV_PYTHON_DOWNLOADS": "never",
    }
    path = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{environment['PATH']}"}
    subprocess.run(["bash", "-ec", step["run"]], env=environment | runner | uv | path, check=True)
    program = Path((tmp_path / "path").read_text().strip(), "firstrun")
    assert subprocess.check_output([program, "--version"], env=environment, text=True).startswith("firstrun ")
