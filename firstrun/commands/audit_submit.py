from pathlib import Path
from typing import Annotated

import typer

from firstrun import output
from firstrun.parameters import Audit


def command(
    audit: Audit = "last",
    with_team: Annotated[bool, typer.Option("--with-team", help="Keep the team map and the owners.")] = False,
    to: Annotated[str | None, typer.Option(metavar="OWNER/NAME", help="The repository that publishes audits.")] = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Where to write the files.")] = None,
    as_json: output.JsonFlag = False,
) -> None:
    """Prepare an audit for publishing, without the team map. Nothing is sent."""
    from firstrun import settings
    from flows.audit import draft_submission, find
    from reports import gh

    context = settings.context()
    record = find(context, audit)
    data, text = draft_submission(context, record, out, with_team)
    opener = gh.issue_create(f"Publish the docs audit of {record.repo}", text, repo=to)
    if as_json:
        output.print_json({"id": record.id, "record": data, "file": text, "team": with_team, "command": opener})
    else:
        wrote = f"Wrote {text} and {data.name}, {'with' if with_team else 'without'} the team map."
        output.say(f"{wrote} They quote commit subjects, so read them, then publish with:\n\n  {opener}")
