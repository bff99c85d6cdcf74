"""What a commit's subject says: its kind, its scope, its pull request."""

import re
from functools import cache
from typing import NamedTuple, cast

from models.audit import CommitKind
from pipelines.audit.knowledge import table

PREFIX = re.compile(r"\W*([\w/.-]+)(?:\(([^)]*)\))?(!)?: +(.*)")
PULL_REQUEST = re.compile(r"\s*\(#(\d{1,9})\)")


class Subject(NamedTuple):
    kind: CommitKind
    conventional: bool
    scope: str
    text: str
    pull_request: int | None


@cache
def _cues() -> list[tuple[str, re.Pattern[str]]]:
    return [(kind, re.compile(cue, re.VERBOSE | re.IGNORECASE)) for kind, cue in table("commits")["cues"].items()]


@cache
def _prefixes() -> dict[str, str]:
    return {prefix: kind for kind, prefixes in table("commits")["prefixes"].items() for prefix in prefixes.split()}


def parse(subject: str) -> Subject:
    numbers = PULL_REQUEST.findall(subject)
    number, whole = int(numbers[-1]) if numbers else None, PULL_REQUEST.sub("", subject).strip()
    prefix = PREFIX.fullmatch(whole)
    if prefix and (kind := _prefixes().get(prefix[1].lower())):
        return Subject("breaking" if prefix[3] else cast(CommitKind, kind), True, prefix[2] or "", prefix[4], number)
    # `backup: add --dry-run` has a scope and no kind.
    scope, text = (prefix[1], prefix[4]) if prefix else ("", whole)
    kind = next((kind for kind, cue in _cues() if cue.search(text) or cue.search(scope)), "other")
    return Subject(cast(CommitKind, kind), False, scope, whole, number)
