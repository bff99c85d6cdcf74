"""`firstrun run` as people use it."""

import pytest

from flows.run import run_page
from models.config import Labels, RunOptions
from tests.loopback import Reply, serve
from tests.quickstarts import sh, write


def test_a_broken_page_is_shown_fixed_and_loaded(cli, tmp_path):
    page = write(tmp_path, sh("python –version"))
    shown = cli(page, env={"ANTHROPIC_API_KEY": "sk-ant-never-used-0123"})
    assert shown.exit == 1
    assert "page.md:4" in shown.out and "+ python --version" in shown.out and "time to first success" in shown.out
    assert "\x1b" not in shown.out + shown.err
    assert cli("sql", "SELECT status, outcome FROM runs", "--json").json["rows"] == [
        {"status": "verified", "outcome": "docs_bug"}
    ]
    (folder,) = (tmp_path / "home/runs").iterdir()
    assert {"runbook.json", "state.json", "report.md", "receipt.json", "patch.diff", "pr_body.md"} <= {
        f.name for f in folder.iterdir()
    }

    original = page.read_text()
    page.write_text(original + "One more line.\n")
    refused = cli("fix", "last")
    assert (refused.exit, "has changed since" in refused.err) == (2, True)
    page.write_text(original)
    assert cli("fix", "last").exit == 0
    assert page.read_text() == original.replace("–", "--")


def test_no_key_or_variable_of_the_host_reaches_the_page_or_a_record(cli, tmp_path):
    keys = {"ANTHROPIC_API_KEY": "sk-ant-never-used-0123", "OTHER": "host-value-4567", "GIVEN": "given-value-89ab"}
    answer = cli("run", write(tmp_path, sh("env", 'test -n "$GIVEN"')), "--secret", "GIVEN", "--json", env=keys)
    assert (answer.exit, answer.json["outcome"]) == (0, "passes")
    stored = b"".join(file.read_bytes() for file in (tmp_path / "home").rglob("*") if file.is_file())
    assert b"GIVEN=***" in stored
    assert not [value for value in keys.values() if value.encode() in stored]


def test_a_url_answers_from_its_record_until_it_changes(context):
    pages = [sh("echo a")]

    def run(options=None, **keywords):
        return run_page(context, [f"{server.url}/start.md"], options or RunOptions(), **keywords)

    with serve(lambda _: Reply(pages[-1])) as server:
        first, again = run(), run()
        assert (first.cached, again.cached, again.state.id) == (False, True, first.state.id)
        assert len(list((context.home / "runs").iterdir())) == 1
        assert not run(labels=Labels(origin="schedule")).cached
        assert not run(RunOptions(step_timeout=9)).cached
        pages.append("Nothing to run.")
        assert [run().cached, run().cached] == [False, False]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["missing.md"], "missing.md"),
        (["run", "a.md", "--max-cost", "lots"], "--max-cost"),
        (["run", "a.md", "--secret", "UNSET"], "UNSET"),
        (["run", "--resume", "nothing"], "No run matches"),
    ],
)
def test_bad_input_is_refused_and_leaves_no_run(cli, tmp_path, arguments, said):
    answer = cli(*arguments, "--json")
    assert (answer.exit, said in answer.json["error"]["message"]) == (2, True)
    assert not list(tmp_path.glob("home/runs/*"))


def test_help_imports_no_heavy_library(cli):
    imported = cli("--help", env={"PYTHONPROFILEIMPORTTIME": "1"}).err
    heavy = {
        "prefect",
        "dlt",
        "duckdb",
        "pyarrow",
        "docker",
        "anthropic",
        "sklearn",
        "great_expectations",
        "neatlogs",
        "pandas",
        "exa_py",
    }
    names = {line.rpartition("|")[2].strip() for line in imported.splitlines()}
    assert "typer" in names and not heavy & names
