import pytest

from flows import decisions, work
from models.errors import BadInput
from pipelines.agents.decisions.book import NAME
from tests.histories import History

FILES = {
    "demo.py": 'x = 1\nprint("Pay with Paddle")\n',
    "README.md": "Billing\r\n\r\nWe use paddle.\r\n".encode("utf-16"),
    "config/app.toml": 'PADDLE_KEY = "sk_live_0123456789abcdefgh"\n',
    "shop.py": "paddleboards = 3  # stripe\n",
    "logo.png": b"\x89PNG\0Paddle",
}


@pytest.fixture
def repo(tmp_path):
    history = History(tmp_path / "repo")
    history.commit("Start", FILES)
    return history


def check(context, repo):
    found = decisions.check(context, repo.folder, True, print).decisions
    return {one.id: (one.state, [breach.place for breach in one.breaches]) for one in found}


def test_stripe_not_paddle_finds_a_string_a_readme_and_a_config_file(cli, repo, context):
    assert cli("decide", "Stripe, not Paddle", cwd=repo.folder).exit == 0
    done = cli("decide", "--check", cwd=repo.folder / "config")
    places = [line.split(": ")[0].strip() for line in done.out.splitlines()[1:-1]]
    assert (done.exit, places) == (1, ["README.md:3", "config/app.toml:1", "demo.py:2"])
    assert "0123456789" not in done.out
    assert [item.title for item in work.current(context).items] == ["Follow the decision: Stripe, not Paddle"]


def test_a_new_decision_replaces_an_old_one_and_the_file_keeps_its_comments(context, repo):
    decisions.record(context, repo.folder, "Stripe, not Paddle", {})
    file = repo.folder / NAME
    file.write_text(file.read_text() + "# Ask billing first.\n")
    fields = {"require": ["paddle"], "paths": ["config/", "shop.py"], "replaces": ["stripe-not-paddle"]}
    decisions.record(context, repo.folder, "Paddle after all", fields)
    assert check(context, repo) == {"paddle-after-all": ("broken", [f"{NAME}:11"])}
    (repo.folder / "shop.py").write_text("usePaddle()")
    assert check(context, repo) == {"paddle-after-all": ("kept", [])}
    assert "# Ask billing first." in file.read_text()


def test_a_check_that_looks_at_no_file_is_no_pass(context, repo):
    decisions.record(context, repo.folder, "No prints", {"forbid": ["print"], "paths": ["src/"]})
    assert check(context, repo) == {"no-prints": ("no_verdict", [])}


@pytest.mark.parametrize("fields", [{}, {"forbid": ["("], "regex": True}, {"forbid": ["x"], "replaces": ["nothing"]}])
def test_a_decision_that_cannot_be_checked_is_not_recorded(context, repo, fields):
    with pytest.raises(BadInput):
        decisions.record(context, repo.folder, "Be good", fields)
    assert not (repo.folder / NAME).exists()


def test_commands_run_on_a_copy_in_the_sandbox(context, repo):
    (repo.folder / "new.py").write_text("\nassert 1 == 2\n")
    commands = {"runs": "python demo.py && rm demo.py", "fails": "python new.py", "lacks": "cobol --check"}
    for title, command in commands.items():
        decisions.record(context, repo.folder, title, {"command": command})
    assert check(context, repo) == {
        "runs": ("kept", []),
        "fails": ("broken", ["new.py:2"]),
        "lacks": ("no_verdict", []),
    }
    assert (repo.folder / "demo.py").exists()


def test_an_audit_runs_the_text_checks_only(context, repo):
    decisions.record(context, repo.folder, "Stripe, not Paddle", {"paths": ["*.py"]})
    decisions.record(context, repo.folder, "It fails", {"command": "false"})
    decided = repo.commit("Decide", {})
    audit = repo.audit(context)
    assert [(one.decision, one.path, one.line) for one in audit.decisions] == [("stripe-not-paddle", "demo.py", 2)]
    assert "Follow the decision: Stripe, not Paddle" in [task.title for task in audit.tasks]
    assert "demo.py:2" in (context.home / "audits" / audit.id / "report.md").read_text()
    repo.commit("Shop", {"shop.py": "Paddle"})
    assert [one.path for one in repo.audit(context, since=decided).decisions] == ["shop.py"]
    repo.commit("Break", {NAME: "[["})
    assert "No decision was checked" in repo.audit(context).notes[-1]


def test_the_end_of_a_long_secret_before_a_match_is_not_quoted(context, repo):
    (repo.folder / "demo.py").write_text(f'use("sk-{"q7" * 50}")  # Paddle')
    decisions.record(context, repo.folder, "Stripe, not Paddle", {"paths": ["demo.py"]})
    (found,) = decisions.check(context, repo.folder, True, print).decisions
    assert [breach.message for breach in found.breaches] == ['use("sk-***")  # Paddle']


def test_a_decision_recorded_twice_names_the_id_to_replace(context, repo):
    (repo.folder / NAME).write_text('[[decision]]\nid = "billing"\ntitle = "Stripe, not Paddle"\nforbid = "Paddle"')
    with pytest.raises(BadInput, match="--replaces billing"):
        decisions.record(context, repo.folder, "Stripe, not Paddle", {})
