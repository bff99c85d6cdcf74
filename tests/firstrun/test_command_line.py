"""What every command shares: how it prints, and how it ends."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from firstrun import cli as command_line
from firstrun import output
from firstrun.commands import runs
from pipelines import evidence
from tests.conftest import FIRSTRUN
from tests.quickstarts import sh


@pytest.fixture
def ending(monkeypatch, capfd, environment, tmp_path):
    """The exit status and the error of a command that raises."""
    monkeypatch.setattr(os, "environ", environment | {"FIRSTRUN_CACHE": str(tmp_path)})
    monkeypatch.chdir(tmp_path)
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


@pytest.mark.parametrize("write", [evidence.write, Path.write_text])
@pytest.mark.parametrize("name", ["user", "."])
def test_a_folder_in_place_of_a_file_is_refused_by_its_own_name(ending, write, name):
    status, error = ending(lambda: write(Path(name), "text"))
    assert (status, error["message"]) == (2, f"{name} is a folder; name a file.")


def test_a_repository_that_does_not_exist_is_named_as_such(cli):
    assert cli("decide", "--repo", "absent").err == "absent is not a folder.\n"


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
