"""A page's plan: what a reader would type and write, and what they would leave alone."""

from typing import Literal

from models.base import Record, Stored


class Answer(Record):
    """What the page shows being typed at a prompt. Empty `text` is a bare Enter."""

    prompt: str
    text: str


class Step(Record):
    """One shell command, one block of code, one interpreter statement or one write to a file."""

    n: int
    kind: Literal["shell", "code", "file", "server"]
    text: str
    file: str
    line: int
    """The source line of the first line of `text`."""
    end_line: int
    expect: str | None = None
    needs: tuple[str, ...] = ()
    """Names of the secrets that the step may need."""

    language: str = "shell"
    """`shell`, `python` or `javascript` for what is run; for a file, whatever its block says."""
    session: str | None = None
    """Code steps with the same name share one interpreter, and shell steps one newly opened terminal. With none, code
    is a script of its own."""
    echo: bool = False
    """Typed at an interpreter's prompt or in a notebook's cell, so a final expression prints its value."""
    path: str | None = None
    """Where a file step writes, as the page names it."""
    write: Literal["replace", "append", "merge", "patch"] = "replace"
    """`merge` works a fragment into what the file holds (keys, settings, functions). `patch` applies a diff."""
    exists: bool = False
    """The page speaks of the file as one that an earlier command made."""

    hedged: bool = False
    """The page says that the output may differ."""
    fails: bool = False
    """The page shows or says that this step fails."""
    answers: tuple[Answer, ...] = ()
    opens: tuple[str, ...] = ()
    """Local addresses that the prose says to open after this step."""
    before: Literal["stop_server", "restart_server"] | None = None
    """What the prose says to do first: press Ctrl-C, or stop the last server and start it again."""
    placeholders: tuple[str, ...] = ()
    """Dummy values in `text` that a reader would replace with their own."""
    unsupported: str | None = None
    """Why no sandbox can follow this step, such as a GPU or a browser login."""

    reason: str = ""
    confidence: float = 1.0
    """Below 0.7, the block's role is a guess."""
    readings: tuple["Step", ...] = ()
    """Other ways to read the same block, to be tried before the page is blamed."""


class Skipped(Record):
    text: str
    file: str
    line: int
    reason: str
    confidence: float = 1.0
    relied_on: bool = False
    """A reader would act on this block and FirstRun cannot, so a later break may follow from the gap."""


class Requirement(Record):
    """Something that the prose or a note tells the reader to have or install, with no step for it."""

    name: str
    version: str | None = None
    """The lowest version that the page accepts."""
    file: str
    line: int


class Runbook(Stored):
    steps: tuple[Step, ...]
    skipped: tuple[Skipped, ...] = ()
    requirements: tuple[Requirement, ...] = ()
    assumes: tuple[str, ...] = ()
    """For a page with no install step, the packages that it is about, as `pypi:NAME` or `npm:NAME`."""
    left_out: tuple[str, ...] = ()
    """Headings of the sections that were not followed."""
