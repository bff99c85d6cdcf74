"""Who is asked when the rules do not know: precedents, the classifier, Jev, Claude and the person."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from models.context import Context
from models.errors import NoVerdict
from models.run import SURE, BreakClass, Diagnosis, Precedent, Repair, RunState
from pipelines.quickstart import diagnose
from pipelines.quickstart.journal import Journal
from pipelines.quickstart.scene import Scene

AskPerson = Callable[[str, str, Diagnosis], BreakClass | None]
"""Given the step, its error and the best guess, the person's answer, if they give one."""
EVEN_ODDS = 0.5
PAID = ("jev", "claude")


@dataclass(frozen=True)
class Advisers:
    context: Context
    journal: Journal
    precedents: Callable[[], Sequence[Precedent]]
    interrupted: RunState
    """The state that this run resumes from, whose paid answers are used again."""
    ask_person: AskPerson | None = None

    def diagnose(self, scene: Scene) -> Diagnosis:
        return diagnose.diagnose(scene, (*self.precedents(), *self.journal.state.precedents), self._consult)

    def patches(self, scene: Scene, tried: Callable[[], Sequence[Repair]]) -> Iterator[Repair]:
        origin = scene.draft.origins[scene.step.n].n
        for earlier in self.interrupted.repairs:
            if earlier.by == "claude" and earlier.n == origin:
                yield earlier.model_copy(update={"kept": False, "rejected": None})
        if not (endpoint := self.context.endpoints.anthropic):
            return
        from pipelines.quickstart.repair import claude

        try:
            while repair := claude.propose(scene, endpoint, self.journal.meter, self.context.model, tried()):
                yield repair
        except NoVerdict as error:
            self.journal.note(f"No patch came from Claude. {error}")

    def _consult(self, scene: Scene) -> Diagnosis:
        from pipelines.judges.classify import second_opinion

        for earlier in (*self.interrupted.breaks, *self.journal.state.breaks):
            if earlier.signature == scene.signature and earlier.judged_by in PAID:
                return Diagnosis(**earlier.model_dump(include=set(Diagnosis.model_fields), by_alias=False))
        text, journal = scene.step.text, self.journal
        found = second_opinion(self.context, journal.meter, text, scene.error, self.precedents(), journal.note)
        if found.confidence >= SURE:
            return found
        if self.ask_person and (class_ := self.ask_person(text, scene.error, found)):
            answer = Precedent(signature=scene.signature, class_=class_, text=text, error=scene.error, source="person")
            journal.update(precedents=(*journal.state.precedents, answer))
            return Diagnosis(class_=class_, confidence=1, judged_by="person", reason="You classed it.")
        # The step did fail in a clean container, so the docs need only be likelier than all other causes together.
        if found.class_ == "docs_bug" and found.confidence > EVEN_ODDS:
            return found
        if scene.self_contained and found.class_ != "sandbox":
            reason = "The step fails, and it uses nothing but what the page itself makes."
            return Diagnosis(class_="docs_bug", confidence=SURE, judged_by="rules", reason=reason)
        reason = f"The step failed, and FirstRun cannot tell whose fault it is. {found.reason}"
        return found.model_copy(update={"class_": "sandbox", "reason": reason})
