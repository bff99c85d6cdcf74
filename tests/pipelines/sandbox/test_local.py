import io
import json
import subprocess
import tarfile

import pytest

from models.errors import BadInput
from models.sandbox import Installed
from pipelines.sandbox import tools
from pipelines.sandbox.local import checkout
from pipelines.sandbox.local.builds import Builds
from tests.engines import bench_for, sh

PROJECT = """
[build-system]
requires = ["flit_core"]
build-backend = "flit_core.buildapi"
[project]
name = "six"
version = "1.16.0"
description = "A checkout with the name and version of a release."
scripts = {six = "six:main"}
optional-dependencies = {dates = ["python-dateutil==2.8.2"]}
"""


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text if isinstance(text, str) else json.dumps(text))
    return root


def test_pip_and_uv_get_the_build_of_a_workspace_member(context, tmp_path):
    files = {
        "pyproject.toml": '[tool.uv.workspace]\nmembers = ["packages/*"]',
        "packages/six/pyproject.toml": PROJECT,
        "packages/six/six.py": "def main():\n    print('from the checkout')",
    }
    with (
        bench_for(context, local=(write(tmp_path / "repo", files),)) as bench,
        bench.container([tools.for_command("uv")]) as container,
    ):
        assert bench.unused_local_builds(container.installed()) == ["six"]
        assert sh(container, "uvx -q six") == "from the checkout"
        assert bench.unused_local_builds(container.installed()) == []
        assert sh(container, "uv init -q app; cd app; uv add -q six; uv run -q six") == "from the checkout"
        assert sh(container, "pip install -q 'six[dates]'; python -c 'import dateutil'; six") == "from the checkout"
        sh(container, "PIP_FIND_LINKS= pip install --force-reinstall six")
        assert bench.unused_local_builds(container.installed()) == ["six"]


def test_npm_and_npx_get_the_built_package_and_everything_else_from_the_registry(context, tmp_path):
    build = 'echo \'#!/usr/bin/env node\nconsole.log(require("is-number")(1), "built")\' > cli.js'
    package = {"name": "@firstrun-test/cli", "version": "1.0.0", "bin": "cli.js", "scripts": {"build": build}}
    files = {
        "package.json": {"private": True, "workspaces": ["packages/*"]},
        "packages/cli/package.json": package | {"dependencies": {"is-number": "7.0.0"}},
    }
    with (
        bench_for(context, local=(write(tmp_path / "repo", files),)) as bench,
        bench.container([tools.for_command("npx")]) as container,
    ):
        assert sh(container, "npx --yes @firstrun-test/cli") == "true built"
        assert bench.unused_local_builds(container.installed()) == []
        assert sh(container, "npm install --silent --global @firstrun-test/cli; cli") == "true built"


def test_a_checkout_that_does_not_build_says_why(context, tmp_path):
    root = write(tmp_path / "repo", {"setup.py": "raise SystemExit('broken on purpose')"})
    with pytest.raises(BadInput, match="broken on purpose"), bench_for(context, local=(root,)):
        pass


@pytest.mark.parametrize("files", [{"README.md": ""}, {"pyproject.toml": "[project"}, {"package.json": "[1]"}])
def test_a_folder_with_no_readable_package_is_refused(tmp_path, files):
    with pytest.raises(BadInput):
        checkout.read(write(tmp_path, files))


def test_the_copy_leaves_out_keys_and_ignored_files_and_follows_no_link(tmp_path, environment):
    root = write(tmp_path / "repo", {".gitignore": "big", "big": "", ".env": "KEY=1", "new/code.py": ""})
    (root / "link").symlink_to(write(tmp_path / "outside", {"secret": ""}))
    subprocess.run(["git", "init", "-q", root], check=True, env=environment)
    checkout.pack(root, packed := io.BytesIO(), environment)
    with tarfile.open(fileobj=packed) as archive:
        assert sorted(archive.getnames()) == ["src/.gitignore", "src/link", "src/new/code.py"]


def test_a_page_may_use_part_of_a_workspace():
    builds = Builds(packages=(("pypi", "core"), ("pypi", "plugin")))
    assert builds.unused([Installed(ecosystem="pypi", name="core", version="1", local=True)]) == []
