import json
import subprocess

import pytest

from models.errors import BadInput
from pipelines.agents import hook, hook_settings
from tests.histories import History
from tests.transcripts import Claude, Codex


def event(path, **fields):
    return json.dumps({"hook_event_name": "Stop", "stop_hook_active": False, "transcript_path": str(path)} | fields)


def answer(path, **fields):
    return hook.answer(event(path, **fields).encode(), lambda: None)


@pytest.mark.parametrize("vendor", [Claude, Codex])
def test_it_blocks_once_and_only_for_what_is_not_proven(vendor, tmp_path):
    path = vendor().edit("a.py").say("I edited a.py and the tests pass.").save(tmp_path / "t.jsonl")
    blocked = answer(path)
    assert blocked["decision"] == "block" and blocked["reason"].count("To settle it: pytest") == 1
    assert answer(path, stop_hook_active=True) == {}
    assert answer(path, last_assistant_message="I edited a.py.") == {}
    assert "b.py" in answer(path, last_assistant_message="I edited b.py.")["reason"]


def test_it_waits_for_no_result_that_is_not_written_yet(tmp_path):
    agent = Claude().edit("a.py").run("pytest", "3 passed in 1s")
    agent.records.pop()
    assert answer(agent.save(tmp_path / "t.jsonl"), last_assistant_message="The tests pass.") == {}


@pytest.mark.parametrize("given", ["", "[1", event("/no/such/file"), event("/")])
def test_its_own_faults_block_nothing(cli, given):
    done = cli("agents", "hook", stdin=given)
    assert (done.exit, done.out, done.err) == (0, "", "")


def test_init_keeps_what_is_there_and_removing_restores_it(cli, tmp_path, environment):
    repo = History(tmp_path / "repo")
    theirs = {"model": "é", "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "make lint"}]}]}}
    saved = (json.dumps(theirs, indent=4, ensure_ascii=False) + "\n").replace("\n", "\r\n").encode()
    repo.commit("Start", {".claude/settings.json": saved, ".codex/config.toml": ""})
    assert [file["changed"] for file in cli("agents", "init", "--json", cwd=repo.folder).json["files"]] == [True, True]
    assert not any(hook_settings.apply(repo.folder, ["claude", "codex"], remove=False).values())

    first, ours = json.loads((repo.folder / ".claude/settings.json").read_text())["hooks"]["Stop"]
    assert first == theirs["hooks"]["Stop"][0]
    missing = subprocess.run(["/bin/sh", "-c", ours["hooks"][0]["command"]], env={"PATH": "/nowhere"}, check=False)
    assert missing.returncode == 0
    given = event(Claude().say("I committed it.").save(tmp_path / "t.jsonl"))
    assert cli("agents", "hook", stdin=given).json["decision"] == "block"

    hook_settings.apply(repo.folder, ["claude", "codex"], remove=True)
    assert repo.git("status", "--porcelain") == ""


@pytest.mark.parametrize("saved", ["{", "[]", '{"hooks": {"Stop": {"a": 1}}}'])
def test_settings_that_cannot_be_read_are_left_alone(tmp_path, saved):
    (tmp_path / ".codex").mkdir()
    (tmp_path / ".codex/hooks.json").write_text(saved)
    with pytest.raises(BadInput, match="mend it"):
        hook_settings.apply(tmp_path, ["claude", "codex"], remove=False)
    assert (tmp_path / ".codex/hooks.json").read_text() == saved and not (tmp_path / ".claude").exists()
