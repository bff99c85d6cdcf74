"""The audit's two questions for Jev. With no key, or no answer, the rules stand."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, cast

from models.audit import CommitKind
from models.context import Endpoint
from models.errors import NoVerdict
from pipelines.audit import subjects
from pipelines.audit.knowledge import table
from pipelines.audit.memo import Memo
from pipelines.audit.subjects import Subject

if TYPE_CHECKING:
    from pipelines.judges.meter import Meter

QUESTIONS_A_CALL, MAX_SUBJECTS = 20, 400
NO_OPINION = 0.5


class Judge:
    """Answers are kept in the memo, so a repeated audit pays only for what is new."""

    def __init__(self, endpoint: Endpoint | None, meter: "Meter", memo: Memo) -> None:
        self.endpoint, self.meter, self.memo = endpoint, meter, memo
        self.problem: str | None = None

    def sort(self, lines: Iterable[str]) -> None:
        """Ask for the kind of each subject that has no conventional prefix. `subject` then gives the answer."""
        if self.endpoint:
            from pipelines.judges.jev import Choice

            unsorted = [line for line in dict.fromkeys(lines) if not subjects.parse(line).conventional]
            asked = "What kind of change is the commit with the subject `{}` in the state?"
            meanings = table("commits")["meanings"]
            self._ask(
                "commit_kind",
                unsorted[:MAX_SUBJECTS],
                lambda key: Choice(instructions=asked.format(key), criteria=meanings),
            )

    def subject(self, line: str) -> Subject:
        parsed = subjects.parse(line)
        kind = self.endpoint and self.memo.known(f"commit_kind {line}")
        return parsed._replace(kind=cast(CommitKind, kind)) if kind else parsed

    def check(self, tasks: Sequence[str]) -> list[float]:
        """For each task, how likely it is that readers gain from it."""
        if not self.endpoint:
            return [NO_OPINION] * len(tasks)
        from pipelines.judges.jev import Noul

        asked = "Would readers of the project's documentation gain if the task `{}` in the state were done?"
        self._ask("task_check", tasks, lambda key: Noul(instructions=asked.format(key)))
        answers = (self.memo.known(f"task_check {task}") for task in tasks)
        return [NO_OPINION if answer is None else round(min(max(answer, 0), 1), 2) for answer in answers]

    def _ask(self, purpose: str, texts: Sequence[str], question: Callable[[str], Any]) -> None:
        from pipelines.judges import jev

        assert self.endpoint
        new = [text for text in texts if self.memo.known(f"{purpose} {text}") is None]
        for start in range(0, 0 if self.problem else len(new), QUESTIONS_A_CALL):
            state = {f"item_{n}": text for n, text in enumerate(new[start : start + QUESTIONS_A_CALL])}
            try:
                reply = jev.ask(self.endpoint, self.meter, purpose, state, {key: question(key) for key in state})
            except NoVerdict as error:
                self.problem = f"Jev was not asked everything, so rules decided the rest. {error}"
                return
            for key, text in state.items():
                answer = reply.choices[key].choice if key in reply.choices else reply.nouls[key].noul
                self.memo.put(f"{purpose} {text}", answer)
