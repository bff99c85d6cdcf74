"""Answer for a fetched page from a run of the last day, where nothing about it has changed."""

import hashlib
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from models.config import RunOptions
from models.context import Context
from models.errors import FirstRunError
from models.route import Route
from models.run import EXIT_CODES, RunState
from pipelines import evidence
from pipelines.quickstart.run_folder import RunFolder

FRESH_FOR = timedelta(hours=24)
NO_VERDICT = 3


def fingerprint(route: Route, options: RunOptions) -> str:
    secrets = sorted(secret.name for secret in options.secrets)
    return hashlib.sha256(f"{route.model_dump_json()}{options.model_dump_json()}{secrets}".encode()).hexdigest()


def remember(context: Context, state: RunState) -> None:
    if state.outcome and EXIT_CODES[state.outcome] != NO_VERDICT:
        evidence.write(_pointer(context, state), state.id)


def find(context: Context, route: Route, state: RunState) -> RunFolder | None:
    if any(page.url is None for page in route.pages) or state.options.sandbox.local:
        return None
    with suppress(FileNotFoundError, FirstRunError):
        folder = RunFolder(context.home / "runs" / _pointer(context, state).read_text())
        if datetime.now(UTC) - folder.state.started < FRESH_FOR:
            return folder
    return None


def _pointer(context: Context, state: RunState) -> Path:
    # A key opens ways to repair that the earlier run did not have.
    return context.home / ".recent" / f"{state.fingerprint[:32]}{'-claude' if context.endpoints.anthropic else ''}"
