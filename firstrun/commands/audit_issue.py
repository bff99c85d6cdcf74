from pathlib import Path
from typing import Annotated

import typer

from firstrun import output
from firstrun.parameters import Audit


def command(
    audit: Audit = "last",
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Where to write issue.md.")] = None,
    as_json: output.JsonFlag = False,
) -> None:
    """Write issue.md with an audit's top 10 tasks, and print the gh command that opens it."""
    from firstrun import settings
    from flows.audit import draft_issue, find
    from reports.audit import ISSUE_TASKS, issue_command

    context = settings.context()
    record = find(context, audit)
    file = draft_issue(context, record, out)
    gh = issue_command(record, file)
    output.answer(
        as_json,
        {"id": record.id, "file": file, "tasks": len(record.tasks[:ISSUE_TASKS]), "command": gh},
        f"Wrote {file}. Read it, then open the issue with:\n\n  {gh}",
    )
