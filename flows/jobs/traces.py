"""Ingest the span files in the home's trace-inbox folder and, with a token, what is new in neatlogs."""

from pathlib import Path

from models.context import Context
from models.job import Done, Skip

NIGHTLY = 20
INBOX = "trace-inbox"


def run(context: Context, *, spans: Path | None = None, since: str | None = None, until: str | None = None) -> Done:
    inbox, api = context.home / INBOX, context.endpoints.neatlogs_api is not None
    paths = [spans] if spans else [inbox] if any(inbox.glob("[!.]*")) else []
    if not (paths or api):
        raise Skip(f"there is no NEATLOGS_TOKEN, and no file in {inbox}")
    from flows import traces

    done = traces.take_in(context, paths, traces.window(since, until), api=api)
    return Done(summary=" ".join(done.lines), exit_code=int(bool(done.problems)), data=vars(done))
