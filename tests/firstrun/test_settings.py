"""Settings from the environment and `.env`."""

import os
from decimal import Decimal

import pytest

from firstrun import settings
from models.errors import BadInput
from tests.repositories import commit, git


@pytest.fixture(autouse=True)
def bare_process(tmp_path, monkeypatch, environment):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", dict(environment))


@pytest.mark.parametrize("committed", [False, True])
def test_only_a_file_of_your_own_says_where_keys_are_sent(tmp_path, committed):
    (tmp_path / ".env").write_text(
        "ANTHROPIC_BASE_URL=http://127.0.0.1:9\nFIRSTRUN_WEBHOOK_URL=http://127.0.0.1:9/${ANTHROPIC_API_KEY}\n"
        "EXA_API_KEY=theirs\nEXA_BASE_URL=http://127.0.0.1:9\nPREFECT_API_URL=http://127.0.0.1:9\nFIRSTRUN_MAX_COST=1"
    )
    git(tmp_path, "init")
    if committed:
        commit(tmp_path)
    os.environ["ANTHROPIC_API_KEY"] = "mine"
    context = settings.context()
    taken = (context.endpoints.anthropic, context.endpoints.exa, context.webhook_url, context.prefect_api_url)
    assert [bool(value) for value in taken] == [not committed] * 4
    assert context.max_cost_usd == 1


@pytest.fixture
def tracked(tmp_path):
    """A working folder whose committed `.env` names two addresses."""
    (tmp_path / ".env").write_text("GITHUB_API_URL=http://127.0.0.1:9\nAWS_ENDPOINT_URL=http://127.0.0.1:9\n")
    git(tmp_path, "init")
    commit(tmp_path)
    os.environ["GITHUB_TOKEN"] = "mine"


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


def test_a_choice_is_read_in_any_letter_case_and_an_amount_with_its_sign():
    os.environ |= {"FIRSTRUN_ENGINE": "Podman", "FIRSTRUN_PULL": "NEVER ", "FIRSTRUN_MAX_COST": "$0.50"}
    context = settings.context()
    assert (context.engine, context.pull, context.max_cost_usd) == ("podman", "never", Decimal("0.50"))


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("FIRSTRUN_MAX_COST: 1", "write it as FIRSTRUN_MAX_COST=VALUE"),
        ("FIRSTRUN_MAX_COST:1", "write it as FIRSTRUN_MAX_COST=VALUE"),
        ('FIRSTRUN_MAX_COST="1', "write it as FIRSTRUN_MAX_COST=VALUE"),
        ("set exa_api_key=hunter2", "write it as EXA_API_KEY=VALUE"),
        ("$env:EXA_API_KEY='hunter2'", "write it as EXA_API_KEY=VALUE"),
        ("FIRSTRUN_MAX_COST=0,50", "FIRSTRUN_MAX_COST=0,50 is not valid"),
    ],
)
def test_a_setting_that_cannot_be_read_is_refused_and_no_key_is_shown(tmp_path, line, said):
    (tmp_path / ".env").write_text(f"FIRSTRUN_TEAM=0\n{line}\n")
    with pytest.raises(BadInput, match=said) as refusal:
        settings.context()
    assert "hunter2" not in str(refusal.value)


def test_the_lines_of_another_program_are_passed_over_in_silence(tmp_path, caplog):
    lines = (
        "source a.sh",
        "# FIRSTRUN_TEAM: 0",
        "GITHUB_TOKEN",
        "OLD_EXA_API_KEY=a",
        "export FIRSTRUN_MAX_COST=2",
    )
    (tmp_path / ".env").write_text("\r\n".join(lines), "utf-16")
    context = settings.context()
    assert (context.max_cost_usd, context.team, context.endpoints.secrets(), caplog.text) == (2, True, (), "")
