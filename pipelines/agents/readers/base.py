"""What both readers do to a session. No field of a record can be relied on to have its usual type."""

import posixpath
import re
import unicodedata
from typing import Any

from models.transcript import Message, Session, Step, StepKind, Vendor
from pipelines.agents.tables import table

Fields = dict[str, Any]
KEPT_OUTPUT = 64_000
COLOUR = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")


def step_kinds(vendor: Vendor) -> dict[str, StepKind]:
    kinds: tuple[StepKind, ...] = ("command", "edit", "delegate", "look")
    return {tool: kind for kind in kinds for tool in table("tools")[vendor][kind]}


def text(value: object) -> str:
    return value if isinstance(value, str) else ""


def fields(value: object) -> Fields:
    return value if isinstance(value, dict) else {}


def count(value: object) -> int:
    return value if type(value) is int and 0 <= value < 1 << 40 else 0


def words_of(content: object) -> str:
    """The text of a string, a text block or a list of blocks."""
    if isinstance(content, str):
        return content
    blocks = content if isinstance(content, list) else [content]
    return "\n".join(said for block in blocks if (said := text(fields(block).get("text"))))


def place(folder: str, path: str) -> str:
    """`path` as seen from `folder`, with forward slashes. The session may come from another system."""
    path = unicodedata.normalize("NFC", path).replace("\\", "/")
    if path[1:3] != ":/" and not path.startswith(("~", "$")):
        path = posixpath.join(folder.replace("\\", "/"), path)
    return posixpath.normpath(path)


class Reader:
    vendor: Vendor

    def __init__(self) -> None:
        self.session = Session(self.vendor)
        self.waiting: dict[str, Step] = {}
        self.jobs: dict[str, Step] = {}
        """Commands in the background, by the id that the agent polls them with."""
        self.line = self.turn = 0
        self.at = self.folder = ""

    def read(self, record: Fields) -> str:
        """Take in one record, and name its type."""
        raise NotImplementedError

    def move_to(self, folder: object) -> None:
        self.folder = text(folder) or self.folder
        self.session.folder = self.session.folder or self.folder

    def prompt(self, said: str) -> None:
        prompts = self.session.prompts
        # Codex writes each message twice, in two kinds of record.
        if not self._repeats(prompts, said):
            self.turn += 1
            prompts.append(self._message(said))

    def reply(self, said: str) -> None:
        replies = self.session.replies
        if said.strip() and not (self._repeats(replies, said) and replies[-1].turn == self.turn):
            replies.append(self._message(said))

    def call(self, call_id: object, tool: str, kind: StepKind) -> Step:
        step = Step(len(self.session.steps) + 1, self.line, self.at, self.turn, tool, kind, self.folder)
        self.session.steps.append(step)
        self.waiting[text(call_id)] = step
        return step

    def finish(self, step: Step, output: str, exit_code: int | None) -> None:
        """Add to a command's output, keeping both ends of a long one."""
        output = step.output + (COLOUR.sub("", output) if "\x1b" in output else output)
        half = KEPT_OUTPUT // 2
        step.output = output if len(output) <= KEPT_OUTPUT else f"{output[:half]}\n…\n{output[-half:]}"
        if exit_code is not None:
            step.exit_code, step.ok, step.background = exit_code, exit_code == 0, False

    def _message(self, said: str) -> Message:
        return Message(self.line, self.at, self.turn, len(self.session.steps), said)

    def _repeats(self, messages: list[Message], said: str) -> bool:
        if not messages or messages[-1].steps != len(self.session.steps):
            return False
        answered = bool(self.session.replies) and self.session.replies[-1].line > messages[-1].line
        return not answered and messages[-1].text.strip() == said.strip()
