import json
from pathlib import Path

import pytest
import yaml

from business.receipts import draw_up
from flows import loading
from flows.jobs import audit as job
from models.errors import BadInput
from models.job import Skip
from pipelines.audit import baseline, lists
from tests.conftest import ROOT
from tests.histories import History, private
from warehouse.query import query


@pytest.fixture
def acme(tmp_path, environment):
    environment["FIRSTRUN_CACHE"] = str(tmp_path / "cache")
    acme = History(tmp_path / "acme")
    acme.git("remote", "add", "origin", "git@github.com:acme/acme.git")
    acme.drift("feat: drop one, for @bee", {"CODEOWNERS": "* @bee"})
    acme.git("tag", "v1.0.0")
    return acme


def test_a_check_fails_only_on_what_the_baseline_lacks(acme, cli, tmp_path):
    first = cli("audit", "acme", "--check", "--write-baseline", "known.txt")
    assert first.exit == 1
    assert "README.md:1  A_ONE (constant) is gone" in first.out
    assert cli("audit", "acme", "--check", "--baseline", "known.txt").exit == 0
    acme.commit("Drop two", {"acme/a.py": ""})
    last = cli("audit", "acme", "--check", "--baseline", "known.txt", "--json")
    assert (last.exit, last.json["new_findings"]) == (1, ["stale README.md A_TWO"])
    folder = Path(last.json["folder"])
    assert json.loads((folder / "receipt.json").read_text())["sha256"] == draw_up(folder).sha256


def test_a_check_with_no_page_to_read_is_no_pass(acme, context):
    assert acme.audit(context, exclude=("*.md",)).check_status == 3


def test_a_baseline_is_read_as_windows_saves_it_and_no_other_file_is_overwritten(acme, context, tmp_path):
    file = tmp_path / "known.txt"
    file.write_bytes("# ours\r\n\r\nStale  docs/a b.md --x  # soon\r\n".encode("utf-16"))
    assert baseline.read(file) == {"stale docs/a b.md --x"}
    with pytest.raises(BadInput, match=r"README\.md:1"):
        baseline.write(acme.folder / "README.md", acme.audit(context))


@pytest.mark.parametrize("text", ["```csv\nrepo,team\nacme/acme,yes\n```\n", "~~~\nacme/acme\n~~~\n"])
def test_the_fence_around_a_pasted_list_is_no_repository(tmp_path, text):
    (tmp_path / "list.csv").write_text(text)
    assert [repo for repo, _ in lists.read(tmp_path / "list.csv")] == ["acme/acme"]


def test_the_issue_mentions_nobody_and_a_submission_has_no_team_unless_asked(acme, cli, context):
    acme.audit(context)
    issue = cli("audit-issue", "--json").json
    text = Path(issue["file"]).read_text()
    assert issue["command"].startswith("gh issue create --repo acme/acme ")
    assert (text.count("- [ ] "), "owner: bee" in text, "@bee" in text) == (3, True, False)
    for flags in ((), ("--with-team",)):
        made = cli("audit-submit", *flags, "--json").json
        assert {"Author A" in Path(made[key]).read_text() for key in ("file", "record")} == {bool(flags)}


def test_the_flow_audits_a_list_past_a_bad_entry_and_the_warehouse_gets_it_all(acme, context, tmp_path):
    with pytest.raises(Skip):
        job.run(context)
    (tmp_path / "list.csv").write_text("Repository;Team\r\n./absent;\r\nacme;no\r\n")
    done = job.run(private(context), targets=tmp_path / "list.csv")
    assert (done.exit_code, list(done.data["failed"])) == (2, ["./absent"])
    assert not loading.load_pending(context).problems
    assert query(context.lake, "SELECT repo, stale_pages FROM latest_audits") == [
        {"repo": "acme/acme", "stale_pages": 1}
    ]
    assert query(context.lake, "SELECT finding, name FROM audit_findings") == [{"finding": "stale", "name": "A_ONE"}]
    assert query(context.lake, "SELECT kind, owner FROM audit_tasks WHERE position = 1") == [
        {"kind": "stale", "owner": None}
    ]


def test_the_request_form_asks_for_what_a_list_of_audits_takes():
    form = yaml.safe_load((ROOT / ".github/ISSUE_TEMPLATE/audit-request.yml").read_text())
    assert {field["id"] for field in form["body"] if "id" in field} == set(lists.COLUMNS)
