"""A run as it is shown: plain text and tones, with nothing left to work out. A share code holds one `Story`."""

from typing import Literal

from models.base import Record, Stored

Tone = Literal["good", "bad", "warn", "none"]


class Line(Record):
    kind: Literal["plain", "typed", "error", "added", "removed", "aside"]
    text: str


class Panel(Record):
    """The break, the fix or the proof."""

    tone: Tone
    title: str
    place: str
    text: str
    lines: tuple[Line, ...]


class Track(Record):
    """One container: a column of the steps."""

    title: str
    detail: str


class Try(Record):
    """What one step did in one track."""

    tone: Tone
    result: str
    time: str
    seconds: float
    lines: tuple[Line, ...]


class Scene(Record):
    """One step of the page, with a `Try` for each track."""

    label: str
    place: str
    tries: tuple[Try, ...]


class Entry(Record):
    tone: Tone
    label: str
    text: str


class Section(Record):
    kind: Literal["list", "timeline"]
    title: str
    text: str
    entries: tuple[Entry, ...]


class Story(Stored):
    id: str
    page: str
    tone: Tone
    headline: str
    reason: str
    facts: str
    panels: tuple[Panel, ...]
    tracks: tuple[Track, ...]
    scenes: tuple[Scene, ...]
    sections: tuple[Section, ...]
