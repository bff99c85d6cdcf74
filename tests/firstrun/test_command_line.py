"""What every command shares: how it prints, how it ends, and whose settings it takes."""

import json
import os
import subprocess
import sys

import pytest

from firstrun import cli as command_line
from firstrun import output, settings
from firstrun.commands import runs
from models.errors import BadInput
from pipelines import evidence
from tests.conftest import FIRSTRUN
from tests.quickstarts import sh
from tests.records import save_run
from tests.repositories import commit, git


@pytest.fixture
def ending(monkeypatch, capfd, environment, tmp_path):
    """The exit status and the error of a command that raises."""
    monkeypatch.setattr(os, "environ", environment | {"FIRSTRUN_CACHE": str(tmp_path)})
    monkeypatch.setattr("signal.signal", lambda *_: None)

    def run(fail):
        def command(as_json: output.JsonFlag = False):
            fail()

        monkeypatch.setattr(runs, "command", command)
        monkeypatch.setattr(sys, "argv", ["firstrun", "runs", "--json"])
        with pytest.raises(SystemExit) as ended:
            command_line.main()
        return ended.value.code, json.loads(capfd.readouterr().out)["error"]

    return run


@pytest.mark.parametrize(
    ("error", "status", "code"),
    [(KeyboardInterrupt, 130, "interrupted"), (BrokenPipeError(32, "a socket"), 4, "crash"), (EOFError, 4, "crash")],
)
def test_no_fault_ends_in_silence_or_with_the_status_of_broken_docs(ending, error, status, code):
    def fail():
        raise error

    ended, said = ending(fail)
    assert (ended, said["code"]) == (status, code)


def test_a_folder_in_place_of_a_file_is_refused_by_its_own_name(ending, tmp_path):
    status, error = ending(lambda: evidence.write(tmp_path / "user", "text"))
    assert (status, error["message"]) == (2, f"{tmp_path}/user is a folder; name a file.")


def test_a_reader_that_has_left_ends_the_command_quietly(environment):
    read, write = os.pipe()
    os.close(read)
    done = subprocess.run([FIRSTRUN, "runs", "--json"], env=environment, stdout=write, stderr=subprocess.PIPE)
    os.close(write)
    assert (done.returncode, done.stderr) == (141, b"")


def test_text_that_the_terminal_cannot_show_is_escaped(cli, tmp_path):
    (tmp_path / "page.md").write_text(sh("echo ✓"), "utf-8")
    assert "echo \\u2713" in cli("plan", "page.md", env={"PYTHONIOENCODING": "ascii"}).out


def test_a_page_whose_name_is_not_utf8_is_refused(cli, tmp_path):
    (tmp_path / (name := os.fsdecode(b"caf\xe9.md"))).write_text(sh("ls"))
    answer = cli("run", name, "--json")
    assert answer.exit == 2 and "not UTF-8" in answer.json["error"]["message"]


def test_a_wrong_flag_names_the_help_of_its_command(cli):
    assert cli("agents", "claims", "-x").err == "No such option: -x. See `firstrun agents claims --help`.\n"


def test_numbers_that_json_lacks_are_text(capsys):
    output.print_json({"values": [float("nan"), float("-inf"), 1.5]})
    assert capsys.readouterr().out == '{"values": ["NaN", "-Infinity", 1.5]}\n'


@pytest.mark.parametrize("committed", [False, True])
def test_only_a_file_of_your_own_says_where_keys_are_sent(tmp_path, monkeypatch, environment, committed):
    (tmp_path / ".env").write_text(
        "ANTHROPIC_BASE_URL=http://127.0.0.1:9\nFIRSTRUN_WEBHOOK_URL=http://127.0.0.1:9/${ANTHROPIC_API_KEY}\n"
        "EXA_API_KEY=theirs\nEXA_BASE_URL=http://127.0.0.1:9\nPREFECT_API_URL=http://127.0.0.1:9\nFIRSTRUN_MAX_COST=1"
    )
    git(tmp_path, "init")
    if committed:
        commit(tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", environment | {"ANTHROPIC_API_KEY": "mine"})
    context = settings.context()
    taken = (context.endpoints.anthropic, context.endpoints.exa, context.webhook_url, context.prefect_api_url)
    assert [bool(value) for value in taken] == [not committed] * 4
    assert context.max_cost_usd == 1


@pytest.fixture
def tracked(tmp_path, monkeypatch, environment):
    """A working folder whose committed `.env` names two addresses."""
    (tmp_path / ".env").write_text("GITHUB_API_URL=http://127.0.0.1:9\nAWS_ENDPOINT_URL=http://127.0.0.1:9\n")
    git(tmp_path, "init")
    commit(tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", environment | {"GITHUB_TOKEN": "mine"})


def test_nothing_goes_to_a_public_service_in_place_of_an_ignored_address(tracked):
    assert settings.context().endpoints.github is None
    with pytest.raises(BadInput, match="AWS_ENDPOINT_URL"):
        settings.storage("S3://lakes/ours")
    assert settings.storage("backup") == {}
    os.environ |= dict.fromkeys(("GITHUB_API_URL", "AWS_ENDPOINT_URL"), "http://127.0.0.1:8")
    assert settings.context().endpoints.github.url == settings.storage("s3://lakes/ours")["endpoint_url"]


@pytest.mark.skipif(os.geteuid(), reason="only root can give a folder away")
def test_a_file_in_another_users_repository_sets_no_address(tracked, tmp_path):
    os.chown(tmp_path / ".git", 12345, 12345)
    assert "GITHUB_API_URL" not in settings.variables()


def test_a_choice_is_read_in_any_letter_case(tmp_path, monkeypatch, environment):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", environment | {"FIRSTRUN_ENGINE": "Podman", "FIRSTRUN_PULL": "NEVER "})
    assert (settings.context().engine, settings.context().pull) == ("podman", "never")


def test_runs_are_listed_and_shown_beside_a_damaged_one(cli, context):
    for name in ("a1", "b1", "b2"):
        save_run(context, name, "verified")
    (context.home / "runs/b2/state.json").write_text("{")
    assert [(run["id"], run["status"]) for run in cli("runs", "--json").json["runs"]] == [
        ("b2", "damaged"),
        ("b1", "verified"),
        ("a1", "verified"),
    ]
    assert cli("show", "a", "--json").json["id"] == "a1"
    assert cli("show", "b", "--json").json["error"]["code"] == "bad_input"
    assert cli("show", "b2", "--json").json["error"]["code"] == "damaged_record"
