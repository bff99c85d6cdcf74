"""A plan in the making, and what the reader knows and has so far."""

import re
from dataclasses import dataclass, field
from typing import Any

from models.config import PlanOptions
from models.runbook import Requirement, Skipped, Step
from pipelines.pages import limits
from pipelines.pages.document import Block
from pipelines.quickstart.planning import placeholders
from pipelines.quickstart.planning.console import Typed
from pipelines.quickstart.planning.knowledge import says, sentences, shows_failure, table
from pipelines.quickstart.planning.rivals import Rivals

GUESS = 0.6
LOOSE = 0.75
"""The confidence of an example that is meant as it stands, but perhaps not to follow from the steps before it."""
EXCLUDED = "the settings skip it"


@dataclass
class Draft:
    options: PlanOptions
    product: str = ""
    """The package that the page belongs to, where that is known."""
    steps: list[Step] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    required: dict[str, Requirement] = field(default_factory=dict)
    left_out: list[str] = field(default_factory=list)
    """The titles of the sections whose blocks were skipped."""
    blocks: list[Block] = field(default_factory=list)
    """The block of each step."""
    known: set[str] = field(default_factory=set)
    """Programs that the page has named or installed."""
    files: dict[str, str] = field(default_factory=dict)
    """All that the page has written to each file."""
    mentioned: set[str] = field(default_factory=set)
    """Words of the steps so far, which may name files that they made."""
    names: dict[tuple[str, str], int] = field(default_factory=dict)
    """For a language and a name, the index of the step that last defined it."""
    rivals: Rivals = field(default_factory=dict)
    winners: set[Block] = field(default_factory=set)
    """Blocks that hold an install command which was chosen over others."""
    tried: set[Block] = field(default_factory=set)
    """Blocks that a command follows, in their section or the next."""
    next_commands: dict[Block, list[str]] = field(default_factory=dict)
    """For a block of code, the commands in the block just after it."""
    opened: list[str] = field(default_factory=list)
    """The files that the last command opened in an editor, or made empty."""
    touched: set[str] = field(default_factory=set)
    """All the files that were ever so opened."""
    before: str | None = None
    """What the prose has told the reader to do to the server before the next step."""
    server: int | None = None
    """The index of the step that is still running."""
    way: Block | None = None
    """The last block that was followed, for which the next may offer an alternative."""
    just_ran: bool = False
    """The last thing planned was a step, so output that follows is its own."""
    installed: set[str] = field(default_factory=set)
    absent: set[str] = field(default_factory=set)
    """Files and names that only skipped examples have."""
    missed: dict[str, str] = field(default_factory=dict)
    """For a program, a subcommand that could not be run."""
    illustrated: list[tuple[str, Block]] = field(default_factory=list)
    """The program and block of each command that was left because it works on something of the reader's."""
    shown_ids: set[str] = field(default_factory=set)
    """Hashes and ids in the output that the page has shown."""
    spoken: list[str] = field(default_factory=list)
    """Files that the page's prose names."""
    scaffolded: bool = False
    """A command has made files that the page does not list."""
    has_run_code: bool = False
    stale: bool = False
    """A module that the open interpreter has loaded was changed since."""
    restarts: int = 0
    """How often a new interpreter was started for that reason."""
    excerpts: int = 0
    """How many blocks of code were left as being only for reading."""
    last_excerpt: Block | None = None
    readme: bool = False

    def has_module(self, name: str) -> bool:
        return any(name in re.split(r"[/.]", path) for path in self.files) or f"{name}.py" in self.mentioned

    def session(self, language: str) -> str:
        return f"{language}{self.restarts + 1 if self.restarts else ''}"

    def hold(self, path: str, text: str, *, added: bool = False) -> None:
        """A step has written the text to this file, which is now the last one."""
        held = self.files.pop(path, "")
        self.files[path] = f"{held}\n{text}" if added else text
        self.mentioned.update(path.split("/"))

    def add(self, block: Block, typed: Typed | None = None, **fields: Any) -> None:
        limits.check(len(self.steps) + 1, limits.STEPS, "steps", block.file)
        typed = typed or Typed(block.text, 0, block.text.count("\n"))
        text = placeholders.fill(typed.text, self.options.values)
        found = placeholders.find(text, shell=fields.get("language", "shell") in ("shell", "dotenv", "env"))
        fields = {"before": self.before, "needs": found.needs, "placeholders": found.dummies} | fields
        if fields["kind"] != "file":
            fields["unsupported"] = _unsupported(text)
            fields["hedged"] = self._is_about_errors(block)
        place = {"file": block.file, "line": block.line_at(typed.first), "end_line": block.line_at(typed.last)}
        self.steps.append(Step(n=len(self.steps) + 1, text=text, **place, **fields))
        self.blocks.append(block)
        self.mentioned.update(re.findall(r"[\w.-]+", text))
        if self.before == "stop_server":
            self.server = None
        if fields["kind"] == "server":
            self.server = len(self.steps) - 1
        self.before, self.just_ran = None, True
        if typed.output:
            self.show(typed.output, block)

    def _is_about_errors(self, block: Block) -> bool:
        """The words around the block, or around the files just before it, prepare the reader for a complaint."""
        near = [each for each in (*self.blocks[-2:], block) if each.headings == block.headings]
        titles = [heading.title for heading in block.headings[-1:]]
        return any(says("about_errors", text) for text in (*titles, *(each.lead for each in near), block.after))

    def change(self, index: int, **fields: Any) -> None:
        self.steps[index] = self.steps[index].model_copy(update=fields)

    def show(self, output: str, block: Block) -> None:
        """The page shows this as the output of the last step."""
        step = self.steps[-1]
        fails = step.fails or (step.kind != "server" and shows_failure(output))
        self.shown_ids.update(re.findall(r"(?<![a-z\d])[\da-f]{7,}(?![a-z\d])", output))
        hedged = says("hedge", " ".join(sentences(block.lead)[-2:])) or says("hedge_after", sentences(block.after)[0])
        self.change(-1, expect=output, hedged=hedged, fails=fails)

    def skip(self, block: Block, reason: str, typed: Typed | None = None, **fields: Any) -> None:
        text, line = (typed.text, block.line_at(typed.first)) if typed else (block.text, block.line)
        self.just_ran = False
        self.skipped.append(Skipped(text=text, file=block.file, line=line, reason=reason, **fields))

    def is_excluded(self, text: str) -> bool:
        return any(skip in text for skip in self.options.skip)

    def blank_in(self, text: str, shell: bool) -> str | None:
        """Why the text cannot be run as it stands."""
        if self.is_excluded(text):
            return EXCLUDED
        blanks = placeholders.find(placeholders.fill(text, self.options.values), shell).blanks
        return f"holds the placeholder {blanks[0].strip('(= ')}" if blanks else None


def _unsupported(text: str) -> str | None:
    reasons = table("programs")["unsupported"].items()
    return next((reason for reason, patterns in reasons if re.search("|".join(patterns), text)), None)
