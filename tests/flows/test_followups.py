"""What can be done with a finished run: bisect it, prove its prerequisites, prepare its pull request."""

import math
import shlex
import subprocess

import pytest

from flows.bisect import bisect
from flows.prereqs import prerequisites
from flows.pull_request import prepare
from flows.run import run_page
from models.config import RunOptions
from models.errors import BadInput
from models.sandbox import Prerequisite
from pipelines import evidence
from pipelines.quickstart.upstream import Upstream
from tests.quickstarts import run, sh, write
from tests.repositories import commit, git


def test_bisect_finds_a_transitive_culprit_and_says_that_the_page_once_worked(context, tmp_path):
    page = write(tmp_path, sh("pip install itsdangerous==2.0.1 jinja2==2.11.3", "python -c 'import jinja2'"))
    git(page.parent, "init")
    commit(page.parent)
    done = run_page(context, [str(page)], RunOptions(repair=False))
    found = bisect(context, done.state.id, None, print)
    assert (found.package, found.last_good, found.first_bad) == ("markupsafe", "2.0.1", "2.1.0")
    assert (str(found.first_bad_date), str(found.written), found.ever_worked) == ("2022-02-18", "2021-06-01", True)
    assert {"good", "bad"} <= {probe.result for probe in found.probes if probe.as_of}


def test_bisect_searches_one_npm_package_in_log_n_probes(context):
    page = sh("npm install is-stream@'<4'", "node -e \"require('is-stream')(1)\"")
    found = bisect(context, run(context, page).state.id, "is-stream", print)
    assert (found.ecosystem, found.last_good, found.first_bad) == ("npm", "2.0.1", "3.0.0")
    assert len(found.probes) <= math.log2(6) + 3


def test_each_prerequisite_is_shown_to_be_needed(context):
    done = run(context, sh("git init a"))
    padded = (*done.state.prerequisites, Prerequisite(kind="pypi", name="six"))
    evidence.save(done.folder / "state.json", done.state.model_copy(update={"prerequisites": padded}))
    found, block = prerequisites(context, done.state.id, print)
    assert block == "## Prerequisites\n\n- `git`\n"
    assert ([need.place for need in found.needs], [item.name for item in found.unneeded]) == (["page.md:4"], ["six"])
    with pytest.raises(BadInput, match="no docs bug"):
        bisect(context, done.state.id, None, print)


def test_a_pull_request_is_prepared_only_while_upstream_wants_it(context, tmp_path):
    upstream = write(tmp_path, sh("python –version"), "it's $(here).md").parent
    git(upstream, "init")
    commit(upstream)
    git(tmp_path, "clone", upstream, "clone")
    run_id = run_page(context, [str(tmp_path / "clone/it's $(here).md")], RunOptions()).state.id

    ready, body = prepare(context, run_id)
    assert ready.hold is None and "python –version" in body.read_text()
    assert shlex.split(ready.commands[-1])[:5] == ["gh", "pr", "create", "--title", ready.title]
    person = {f"GIT_{who}_{what}": "a@example.com" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")}
    subprocess.run(["bash", "-ec", "\n".join(ready.commands[:-1])], env=context.environ | person, check=True)
    assert "python --version" in (tmp_path / "clone/it's $(here).md").read_text()

    (upstream / "CONTRIBUTING.md").write_text("Welcome! We do not accept\nAI-generated pull requests.\n")
    commit(upstream)
    held, _ = prepare(context, run_id)
    assert (held.hold.kind, held.hold.quote, held.commands) == (
        "no_ai",
        "We do not accept AI-generated pull requests.",
        (),
    )

    write(tmp_path, sh("python --version"), "it's $(here).md")
    commit(upstream)
    assert prepare(context, run_id)[0].hold.kind == "fixed"


@pytest.mark.parametrize(
    ("sentence", "kind"),
    [
        ("Code written by an LLM is forbidden here.", "no_ai"),
        ("Please open an issue before you send a pull request.", "discuss_first"),
        ("For major changes, please open an issue first to discuss your pull request.", None),
        ("Pull requests that fail the automated tests will be closed.", None),
        ("AI tools are welcome, if you review the code.", None),
    ],
)
def test_a_repositorys_rules_are_read(tmp_path, sentence, kind):
    (tmp_path / ".github").mkdir()
    (tmp_path / ".github/contributing.md").write_text(f"# Contributing\n\n{sentence}\n")
    hold = Upstream(tmp_path).rule_against()
    assert (hold and hold.kind) == kind
