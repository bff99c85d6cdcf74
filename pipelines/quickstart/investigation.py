"""Run a page, get past each break that can be repaired, and prove the result."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace

from models.errors import CheckFailed, NoVerdict
from models.run import Break, Repair, StepResult
from pipelines.quickstart import patch
from pipelines.quickstart.advisers import Advisers
from pipelines.quickstart.ahead import ahead_of_release
from pipelines.quickstart.draft import Draft
from pipelines.quickstart.execute import Conditions, Walk, walking
from pipelines.quickstart.proof import proving
from pipelines.quickstart.repair import rules
from pipelines.quickstart.repair.cheats import Rejected
from pipelines.quickstart.repair.editing import amend
from pipelines.quickstart.repair.rules import assumed_package
from pipelines.quickstart.scene import Scene
from pipelines.sandbox.shell.strict import is_single

MAX_ATTEMPTS = 3


@dataclass(frozen=True)
class Position:
    """How far a draft got. With no `scene`, it got to the end."""

    draft: Draft
    walk: Walk
    scene: Scene | None
    reached: int
    """The last step that was run, by its number on the unpatched page."""

    @classmethod
    def after(cls, draft: Draft, walk: Walk, broke: StepResult | None) -> "Position":
        last = max(result.n for result in walk.attempt.steps)
        return cls(draft, walk, Scene(draft, walk, broke, last) if broke else None, draft.origins[last].n)


class Investigation:
    def __init__(self, page: Draft, conditions: Conditions, advisers: Advisers) -> None:
        self._page, self._conditions, self._advisers = page, conditions, advisers
        self._journal, self._environ = advisers.journal, advisers.context.environ
        self._containers: dict[Walk, ExitStack] = {}
        self._attempts = Counter[int]()

    def conduct(self) -> Draft:
        """The draft that got furthest. The journal has the rest."""
        try:
            at = self._first()
            while at.scene and (further := self._get_past(at, at.scene)):
                self._close(but=further.walk)
                at = further
                if at.scene is None and at.walk.attempt.purpose != "proof":
                    self._close()
                    at = self._prove(at.draft)
            return at.draft
        finally:
            self._close()

    def diff(self, draft: Draft) -> bytes:
        return patch.between(self._page.route, draft.route, self._environ) if draft.route != self._page.route else b""

    def _first(self) -> Position:
        with self._journal.trace.span("attempt", "AGENT"), ExitStack() as stack:
            walk = stack.enter_context(walking(self._conditions, "first", self._journal))
            broke = walk.go(self._page.runbook)
            self._containers[walk] = stack.pop_all()
        return Position.after(self._page, walk, broke)

    def _prove(self, draft: Draft) -> Position:
        conditions = replace(self._conditions, prerequisites=draft.prerequisites)
        with self._journal.trace.span("proof", "AGENT") as span, ExitStack() as stack:
            proof = proving(self._page.route, self.diff(draft), conditions, self._environ, self._journal)
            walk, broke = stack.enter_context(proof)
            self._containers[walk] = stack.pop_all()
            span.set(passed=broke is None)
        if broke:
            walk.relabel("repair")
        return Position.after(draft, walk, broke)

    def _get_past(self, at: Position, scene: Scene) -> Position | None:
        found = self._record_break(scene)
        for repair in self._proposals(scene, found):
            with self._journal.trace.span("recovery", "AGENT", n=found.n, by=repair.by, summary=repair.summary) as span:
                further = self._try(at, scene, repair)
                span.set(kept=further is not None)
            if further:
                return further
            if self._attempts[found.n] >= MAX_ATTEMPTS or time.monotonic() > self._conditions.deadline:
                break
        return None

    def _proposals(self, scene: Scene, found: Break) -> Iterator[Repair]:
        if self._attempts[found.n] >= MAX_ATTEMPTS or found.class_ not in ("docs_bug", "prerequisite"):
            return
        if not self._conditions.options.repair:
            yield from rules.proposals((assumed_package,), scene)
            return
        yield from rules.proposals(rules.PREREQUISITES, scene)
        if found.class_ == "docs_bug":
            yield from rules.proposals(rules.DOCS, scene)
            yield from self._advisers.patches(scene, lambda: [r for r in self._journal.state.repairs if r.n == found.n])

    def _try(self, at: Position, scene: Scene, repair: Repair) -> Position | None:
        index, breaks = len(self._journal.state.repairs), self._journal.state.breaks
        self._attempts[repair.n] += repair.by == "claude"
        self._record_repair(index, repair)
        try:
            draft = amend(at.draft, repair, self._conditions.options.plan)
            self._attempts[repair.n] += repair.by != "claude"
            self._journal.say(f"Trying: {repair.summary}")
            trial = self._replay(at, scene, draft)
        except (Rejected, CheckFailed, NoVerdict) as error:
            self._record_repair(index, repair.model_copy(update={"rejected": str(error)}))
            return None
        further: Position | None = trial
        if trial.scene and trial.reached <= at.reached:
            changed = trial.reached == at.reached and trial.scene.signature != scene.signature
            # A new error after a prerequisite is the page's own. After an edit, it may be the edit's.
            further = None if not changed else self._get_past(trial, trial.scene) if repair.edits else trial
        if further is None:
            self._journal.update(breaks=breaks)
            why = f"The step still broke: {trial.scene.error if trial.scene else ''}"
            self._record_repair(index, repair.model_copy(update={"rejected": why}))
        else:
            self._record_repair(index, repair.model_copy(update={"kept": True}))
        return further

    def _replay(self, at: Position, scene: Scene, draft: Draft) -> Position:
        """Go on in the same container where that saves an install and loses nothing. Otherwise go for the proof."""
        index = at.draft.runbook.steps.index(scene.step)
        added = [needed for needed in draft.prerequisites if needed not in at.draft.prerequisites]
        before, after = at.draft.runbook.steps, draft.runbook.steps
        untouched = len(before) == len(after) and all(
            a.text == b.text for a, b in zip(before[:index], after, strict=False)
        )
        alone = scene.step.language == "shell" and is_single(scene.step.text) and scene.result.fault == "exit"
        saves = any(step.n < scene.step.n for step in scene.installs)
        if not (untouched and alone and saves) or at.walk.disturbed or any(needed.kind == "python" for needed in added):
            return self._prove(draft)
        for needed in added:
            if (done := at.walk.container.provide(needed)).exit_code:
                raise NoVerdict(f"Installing {needed.name} failed: {done.output.strip()[-300:]}")
        at.walk.conditions = replace(self._conditions, prerequisites=draft.prerequisites)
        at.walk.begin("repair")
        return Position.after(draft, at.walk, at.walk.go(draft.runbook, index))

    def _record_break(self, scene: Scene) -> Break:
        origin = scene.draft.origins[scene.step.n].model_dump(include={"n", "text", "file", "line"})
        found = Break(**dict(self._advisers.diagnose(scene)), **origin, error=scene.error, signature=scene.signature)
        self._journal.update(breaks=(*self._journal.state.breaks, found))
        self._journal.say(f"Broke at {found.file}:{found.line}. {found.reason}")
        if found.class_ == "docs_bug" and (note := ahead_of_release(scene, self._environ)):
            self._journal.note(note)
        return found

    def _record_repair(self, index: int, repair: Repair) -> None:
        repairs = self._journal.state.repairs
        self._journal.update(repairs=(*repairs[:index], repair, *repairs[index + 1 :]))

    def _close(self, but: Walk | None = None) -> None:
        with ExitStack() as closing:
            for walk in [walk for walk in self._containers if walk is not but]:
                closing.enter_context(self._containers.pop(walk))
