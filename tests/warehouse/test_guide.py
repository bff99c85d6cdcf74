import re
from pathlib import Path

from flows.loading import load_pending
from reports.markdown import render
from tests.records import save_run
from warehouse.describe import describe
from warehouse.query import query

DOCS = Path(__file__).parents[2] / "docs"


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


def test_the_schema_page_is_current(context):
    current = render("schema.md.j2", relations=describe(context.lake))
    assert (DOCS / "schema.md").read_text() == current, "run: firstrun warehouse schema --markdown > docs/schema.md"
