"""The planner's tables: cues in prose, facts about programs, and the look of placeholders."""

import re
from functools import cache
from pathlib import Path

from pipelines.tables import tables_in

table = tables_in(Path(__file__).parent)


@cache
def cue(name: str) -> re.Pattern[str]:
    return re.compile("|".join(table("cues")[name]), re.IGNORECASE | re.MULTILINE)


def says(name: str, text: str) -> bool:
    return bool(text and cue(name).search(text))


def named_by(name: str, text: str) -> list[str]:
    """What the groups of a cue pick out."""
    return [next(filter(None, match.groups())) for match in cue(name).finditer(text)]


def shows_failure(output: str | None) -> bool:
    return says("failure_shown", (output or "")[-20_000:])


@cache
def words(name: str) -> frozenset[str]:
    return frozenset(table("programs")[name].split())


@cache
def _pattern(name: str) -> re.Pattern[str]:
    return re.compile("|".join(table("programs")[name]), re.MULTILINE)


def matches(name: str, text: str) -> bool:
    return bool(_pattern(name).search(text))


def without(name: str, text: str) -> str:
    return _pattern(name).sub("", text)


def sentences(text: str) -> list[str]:
    return re.split(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)\s+(?=[A-Z`(])", text)


def last_sentence(text: str) -> str:
    return sentences(text)[-1]
