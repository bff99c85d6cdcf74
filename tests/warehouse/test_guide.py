import re

from flows.loading import load_pending
from tests.conftest import ROOT
from tests.records import save_run
from warehouse.query import query

DOCS = ROOT / "docs"


def test_each_query_in_the_guide_finds_rows(context):
    save_run(context, "a", labels={"batch": "one"})
    save_run(context, "b", "verified", day=1, usd="0.02", labels={"batch": "two"})
    save_run(context, "c").write_text("{")
    load_pending(context)
    answers = [
        query(context.lake, sql) for sql in re.findall(r"(?s)```sql\n(.*?)```", (DOCS / "warehouse.md").read_text())
    ]
    assert len(answers) == 10 and all(answers)
    assert answers[0] == [
        {"target": "/docs/start.md", "file": "start.md", "line": 3, "error": "No such option: --years"}
    ]
    assert [row["outcome"] for row in answers[1]] == ["passes", "docs_bug"]
