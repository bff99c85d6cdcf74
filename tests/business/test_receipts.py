import json
import shutil
from decimal import Decimal

import pytest

from business import receipts
from flows import receipts as flow
from pipelines import evidence
from reports.receipt import as_html, as_text
from tests.records import save_run


@pytest.fixture
def folder(context):
    folder = save_run(context, "one", "verified", usd="0.0453", target="<script>.md").parent
    (folder / "patch.diff").write_text("-a\n+b\n")
    receipts.issue(context, folder)
    return folder


def problems(context, path):
    return [f"{problem.file} {problem.what}" for problem in flow.check(context, path).problems]


def test_a_receipt_is_priced_capped_and_proven(context, folder):
    receipt = receipts.ensure(context, folder)
    assert (receipt.total_usd, receipt.stamp) == (Decimal("0.0473"), "Verified")
    assert "96.4% of $0.0470" in as_text(receipt)
    assert "96.4%" in as_html(receipt) and "<script>" not in as_html(receipt)


@pytest.mark.parametrize(
    ("status", "fields", "why"),
    [("failed", {}, "start.md:3"), ("stopped", {}, "network"), ("verified", {"attempts": ()}, "no passing proof")],
)
def test_a_run_with_no_proof_is_not_verified_and_says_why(context, status, fields, why):
    receipt = receipts.issue(context, save_run(context, "a", status, **fields).parent)
    assert receipt.stamp == "Not verified" and why in receipt.why


def test_a_copy_checks_on_another_machine_and_a_change_is_named(folder, cli, tmp_path):
    copy, elsewhere = shutil.copytree(folder, tmp_path / "copy"), {"FIRSTRUN_HOME": str(tmp_path / "other")}
    assert cli("receipt", "--check", "copy/receipt.json", env=elsewhere).exit == 0
    (copy / "patch.diff").write_text("+c\n")
    (copy / "prices.json").unlink()
    answer = cli("receipt", "--check", "copy", env=elsewhere)
    assert (answer.exit, answer.out) == (1, "patch.diff has changed.\nprices.json is missing.\n")


def test_recomputed_hashes_do_not_pass(context, folder):
    assert flow.check(context, folder).warehouse == "matches"
    (folder / "patch.diff").write_text("+c\n")
    evidence.save(folder / "receipt.json", receipts.draw_up(folder))
    assert problems(context, folder) == ["receipt.json differs from the warehouse's copy"]


def test_a_changed_figure_is_caught_with_no_warehouse(other, folder):
    fields = json.loads((folder / "receipt.json").read_text()) | {"total_usd": "0"}
    (folder / "receipt.json").write_text(json.dumps(fields | {"sha256": receipts.own_hash(fields)}))
    assert problems(other, folder) == ["receipt.json disagrees with its evidence on total_usd"]


def test_bulk_issues_what_is_missing_and_blesses_no_change(context, folder, tmp_path):
    save_run(context, "two")
    (folder / "receipt.json").unlink()
    (folder / "patch.diff").write_text("+c\n")
    assert flow.issue_all(context, html=True, out=tmp_path / "out").issued == ["one", "two"]
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["one.html", "two.html"]
    assert problems(context, folder) == ["patch.diff has changed"]
