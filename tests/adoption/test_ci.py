"""FirstRun in a maintainer's CI: the action's own shell steps, and what a job shows."""

import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest
import yaml

from flows import adopt, gate
from models.gate import Judged
from models.runbook import Runbook
from reports import ci
from tests.conftest import ROOT
from tests.quickstarts import sh
from tests.records import run_state
from tests.repositories import commit

WORKFLOWS = ROOT / "firstrun/examples/workflows"
PROGRAMS = Path(sys.executable).parent
HOSTILE = sh("echo '::error::Error: <b> planted'; printf 'Error: \\1'; false")


def script(steps, name):
    return next(step["run"] for step in steps if step.get("name") == name)


@pytest.fixture
def action(repository, tmp_path, environment):
    """Run the action's main step as a runner would."""
    definition = yaml.safe_load((ROOT / "action.yml").read_text())

    def run(**given):
        inputs = {
            name: given.get(name.replace("-", "_"), known["default"]) for name, known in definition["inputs"].items()
        }
        runner = {"GITHUB_ACTIONS": "true", "RUNNER_TEMP": tmp_path, "GITHUB_STEP_SUMMARY": tmp_path / "summary.md"}
        env = environment | runner | {name.upper().replace("-", "_"): value for name, value in inputs.items()}
        step = script(definition["runs"]["steps"], "Check the docs")
        env["PATH"] = f"{PROGRAMS}:{env['PATH']}"
        return subprocess.run(
            ["bash", "-eo", "pipefail", "-c", step],
            env=env,
            cwd=repository,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    return run


def obeyed(log):
    """The workflow commands that a runner acts on."""
    resume, found = None, []
    for line in map(str.strip, log.splitlines()):
        if resume:
            resume = None if line == resume else resume
        elif line.startswith("::stop-commands::"):
            resume = f"::{line.rpartition('::')[2]}::"
        elif line.startswith("::"):
            found.append(line)
    return found


def test_a_pull_request_fails_only_on_a_break_that_it_adds(action, repository, tmp_path):
    page = repository / "my page.md"
    page.write_text(sh("echo one") + HOSTILE)
    commit(repository)
    page.write_text(sh("echo one", "echo two") + HOSTILE)
    old = action(pages="my page.md", base="HEAD")
    assert old.returncode == 0, old.stdout
    assert [line.partition(",title")[0] for line in obeyed(old.stdout)] == ["::warning file=my page.md,line=7"]

    page.write_text(sh("python –version") + HOSTILE)
    new = action(pages="my page.md\n", base="HEAD")
    assert new.returncode == 1
    assert obeyed(new.stdout)[0].startswith("::error file=my page.md,line=2,")
    (suite,) = ElementTree.parse(tmp_path / "firstrun-out/junit.xml").getroot()
    assert (suite.get("tests"), suite.get("failures")) == ("3", "1")
    assert "Docs bug" in (tmp_path / "summary.md").read_text()


@pytest.mark.parametrize(("fail_on", "fails"), [("docs_bug", False), ("no_verdict", True)])
def test_a_break_is_old_though_the_run_has_no_verdict_for_another_reason(context, monkeypatch, fail_on, fails):
    broke = run_state("one", "failed").first_break
    state = run_state("one", "stopped").model_copy(update={"breaks": (broke,)})
    monkeypatch.setattr(gate, "_run_at", lambda *_: (state, Runbook(steps=())))
    judged = gate.judge(context, SimpleNamespace(route="a route"), state, fail_on, "main", print)
    assert (state.outcome, judged.fails, judged.old_breaks) == ("inconclusive", fails, (broke,))


def test_a_base_that_the_repository_lacks_is_refused_before_a_page_runs(cli, repository, context):
    (repository / "a.md").write_text(sh("echo one"))
    commit(repository)
    answer = cli("run", "a.md", "--base", "mian", "--fail-on", "Never", cwd=repository)
    assert (answer.exit, "no commit named 'mian'" in answer.err) == (2, True)
    assert not (context.home / "runs").exists()


def test_a_run_with_no_verdict_warns_unless_told_to_fail(action, repository):
    (repository / "a.md").write_text("Nothing to run.\n")
    warned = action(pages="a.md")
    assert warned.returncode == 0
    assert obeyed(warned.stdout)[0].startswith("::warning") and "0 of 0 steps ran" in obeyed(warned.stdout)[0]
    assert action(pages="a.md", fail_on="no_verdict").returncode == 1


@pytest.mark.parametrize(("listed", "wanted"), [("", "issue create"), ("12", "issue edit 12")])
def test_the_monday_audit_keeps_one_issue(action, repository, tmp_path, environment, listed, wanted):
    (repository / "README.md").write_text("# Acme\n")
    commit(repository)
    assert action(command="audit").returncode == 0
    step = script(
        yaml.safe_load((WORKFLOWS / "audit.yml").read_text())["jobs"]["audit"]["steps"], "Update the one issue"
    )
    others = 'echo "$*"; [[ $1 == label ]] || test -s "${@: -1}"'
    gh = f"gh() {{ if [[ $2 == list ]]; then echo {listed}; else {others}; fi; }}\n"
    done = subprocess.run(
        ["bash", "-ec", gh + step],
        env=environment | {"FOLDER": tmp_path / "firstrun-out"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0 and done.stdout.splitlines()[-1].startswith(wanted)


def test_a_job_that_fails_has_a_failed_case_though_the_break_is_in_no_planned_step():
    state = run_state("one", "failed")
    judged = Judged(state=state, fails=True, new_breaks=(state.first_break,))
    (suite,) = ElementTree.fromstring(ci.junit([(judged, Runbook(steps=()))]))
    assert suite.get("failures") == "1"


@pytest.mark.skipif(not shutil.which("actionlint", path=PROGRAMS), reason="actionlint comes from conda-forge")
def test_actionlint_accepts_the_workflows_and_the_action(repository):
    (folder := repository / ".github/workflows").mkdir(parents=True)
    shutil.copy(ROOT / "action.yml", repository)
    for file in (*WORKFLOWS.iterdir(), *(ROOT / ".github/workflows").iterdir()):
        (folder / file.name).write_text(file.read_text().replace("OWNER/firstrun@main", "./"))
    (folder / "unfinished.yml").write_text(adopt._workflow(None, None, True))
    done = subprocess.run([PROGRAMS / "actionlint"], cwd=repository, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")
