"""A session's steps, read for what they did to the code. Commands are parsed only when a claim needs them."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from typing import NamedTuple

from models.transcript import Session, Step
from pipelines.agents.claims.files import sort_of
from pipelines.agents.readers.base import place
from pipelines.agents.shell.commands import Simple, split
from pipelines.agents.shell.effects import Effect, effect_of

COMMITTED = re.compile(r"^\[[^\]\n]{1,200} ([0-9a-f]{7,40})\] ", re.M)
SCRATCH = re.compile(r"(?:/private)?/(?:tmp|var/folders)/|[~$]|(?:.*/)?\.(?:claude|codex|git)/")
# Most of what an agent runs only reads, and seeing that is much faster than parsing it.
READS = re.compile(r"(?: ?(?:cat|rg|grep|ls|head|tail|nl|wc|sed -n(?!.* -i))\b[^|;&<>`$\n]*+\|?)++")
MOVES = ("checkout", "stash", "unstash")


class Moment(NamedTuple):
    """When a statement was made."""

    steps: int
    turn: int
    final: bool


class Timeline:
    def __init__(self, session: Session) -> None:
        self.session, self.root = session, place(session.folder, ".")
        self._effects: dict[tuple[str, str], list[Effect]] = {}
        self._found: dict[Callable[[Step], object], list[int]] = {}
        self._changed: dict[int, Step | None] = {0: None}

    def effects(self, step: Step) -> list[Effect]:
        if step.kind != "command":
            return []
        if (key := (step.command, step.folder)) not in self._effects:
            simples = split(*key)
            unread = [Effect(Simple([]), "unknown", ())]
            self._effects[key] = unread if simples is None else [effect_of(simple) for simple in simples]
        return self._effects[key]

    def done(self, step: Step) -> list[Effect]:
        """The effects of a command that started and may have changed something."""
        return self.effects(step) if started(step) and not READS.fullmatch(step.command) else []

    def back(self, steps: int, after: int = 0) -> Iterator[Step]:
        """The steps in that range, newest first."""
        return (self.session.steps[n] for n in range(steps - 1, after - 1, -1))

    def having(self, mark: Callable[[Step], object], steps: int) -> Iterator[Step]:
        """Like `back`, for the steps with a mark. Each mark is looked for once."""
        if mark not in self._found:
            self._found[mark] = [step.n for step in self.session.steps if mark(step)]
        found = self._found[mark]
        return (self.session.steps[found[n] - 1] for n in reversed(range(bisect_right(found, steps))))

    def written(self, step: Step) -> list[str]:
        if step.kind == "edit":
            return list(step.paths) if step.ok is not False else []
        return [path for effect in self.done(step) for path in effect.paths]

    def is_code(self, path: str) -> bool:
        inside = path.removeprefix(f"{self.root}/")
        return sort_of(path) in ("code", "settings") and not SCRATCH.match(inside)

    def alters(self, effect: Effect) -> bool:
        if effect.role in MOVES:
            return True
        # Tests and builds send their reports to files.
        written = [
            path
            for path in effect.paths
            if effect.role in ("edit", "remove") or effect.simple.stdin or sort_of(path) == "code"
        ]
        return effect.role != "format" and (any(map(self.is_code, written)) or (effect.role == "edit" and not written))

    def last_change(self, steps: int) -> Step | None:
        """The step that made the code what it was then. A stash that was put back changed nothing."""
        if steps not in self._changed:
            self._changed[steps] = self._last_change(steps)
        return self._changed[steps]

    def _last_change(self, steps: int) -> Step | None:
        popped: list[Step] = []
        for step in self.back(steps):
            if not popped and step.n < steps and step.n in self._changed:
                return self._changed[step.n]
            if step.kind == "edit" and any(map(self.is_code, self.written(step))):
                return popped[0] if popped else step
            for effect in reversed(self.done(step)):
                if effect.role == "unstash":
                    popped.append(step)
                elif effect.role == "stash" and popped:
                    popped.pop()
                elif self.alters(effect):
                    return popped[0] if popped else step
        return popped[0] if popped else None

    def version(self, steps: int) -> str:
        commit = next(self.having(commit_made, steps), None)
        base = (commit_made(commit) if commit else self.session.commit)[:7] or "the first checkout"
        change = self.last_change(steps)
        return f"{base} with changes to step {change.n}" if change and change.n > (commit.n if commit else 0) else base

    def unseen(self, moment: Moment, after: int = 0) -> Step | None:
        """A step whose work is not in the record: a subagent's, or that of a tool that is not known."""
        return next((step for step in self.having(_is_opaque, moment.steps) if step.n > after), None)

    def turn_start(self, moment: Moment) -> int:
        return self.session.prompts[moment.turn - 1].steps if moment.turn else 0


def started(step: Step) -> bool:
    """False for a command that was refused or cancelled."""
    return step.ok is not False or step.exit_code is not None


def commit_made(step: Step) -> str:
    made = COMMITTED.findall(step.output) if step.kind == "command" and "git" in step.command else None
    return made[-1] if made else ""


def _is_opaque(step: Step) -> bool:
    return step.kind in ("delegate", "unknown") and step.ok is not False
