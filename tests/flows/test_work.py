import csv
from datetime import UTC, datetime, time, timedelta

import pytest

from business import work_list
from flows import work
from models.errors import NotFound
from reports import exports
from reports import work as report
from tests.histories import History
from tests.records import save_run
from warehouse.query import query


def states(context):
    return [(item.id, item.kind, item.state) for item in work.current(context).items]


def test_an_item_keeps_its_id_until_a_verdict_clears_it(context):
    save_run(context, "a", "failed")
    ((name, kind, _),) = states(context)
    save_run(context, "b", "verified", day=1)
    save_run(context, "c", "stopped", day=2)
    assert (kind, states(context)) == ("broken_page", [(name, "patch", "open")])
    assert work.current(context).open[0].command == "firstrun pr b"
    save_run(context, "d", day=3)
    assert states(context) == [(name, "patch", "closed")]


def test_a_dismissal_holds_until_the_page_is_mended_and_breaks_again(context):
    save_run(context, "a", "failed")
    (item,) = work.current(context).items
    with pytest.raises(NotFound):
        work.mark(context, [item.id, "zz"], "dismissed")
    work.mark(context, [item.id[:4]], "dismissed")
    save_run(context, "b", "failed", day=1)
    assert work.current(context).open == ()
    save_run(context, "c", day=2)
    save_run(context, "d", "failed", day=3)
    assert states(context) == [(item.id, "broken_page", "open")]


def test_a_snoozed_item_comes_back_on_its_day(context):
    save_run(context, "a", "failed")
    began = datetime.now(UTC)
    work.mark(context, [work.current(context).items[0].id], "snoozed", days=3)
    before, found = work.current(context), work_list.gather(context.lake)
    day = datetime.combine(before.items[0].until, time(), UTC)
    assert began + timedelta(2) < day <= datetime.now(UTC) + timedelta(3)
    later = [work_list.updated(before, found, moment) for moment in (day - timedelta(seconds=1), day)]
    assert [len(each.open) for each in later] == [0, 1]


def test_an_audit_task_closes_when_a_later_audit_lacks_it(context, tmp_path):
    acme = History(tmp_path / "acme")
    acme.drift()
    audit = acme.audit(context)
    task = next(item for item in work.current(context).open if "README.md" in item.title)
    assert (task.kind, task.command) == ("audit_task", f"firstrun audit-issue {audit.id}")
    acme.commit("Mend the docs", {"README.md": "`acme.A_TWO`"})
    acme.audit(context)
    assert (task.id, "audit_task", "closed") in states(context)


def test_the_command_ranks_filters_and_exports(context, cli, tmp_path):
    save_run(context, "a", "failed", target="/my docs/a.md /my docs/b.md")
    save_run(context, "b", "verified", target="=cmd", labels={"account": "Acme"})
    whole = work.current(context)
    (patch,) = work_list.chosen(whole, project="ACME")
    exports.export(report.table(whole.open, context.home), tmp_path / "list.csv", "work")
    assert next(csv.DictReader((tmp_path / "list.csv").read_text().splitlines()))["Project"] == "'=cmd (Acme)"
    assert cli("work", "sent", patch.id).exit == 0
    shown = cli("work", "--new").out
    assert "$ firstrun run --fresh '/my docs/a.md' '/my docs/b.md'" in shown and "1 open (1 new), 1 sent." in shown
    assert list(work_list.chosen(work.current(context), new=True)) == []
    assert query(context.lake, "SELECT list(state ORDER BY score) AS s FROM work_items") == [{"s": ["open", "sent"]}]
