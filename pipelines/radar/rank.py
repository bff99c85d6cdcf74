"""Read the candidates, drop those that repeat or cannot run, and rank the rest."""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from datetime import date
from typing import TypeVar

from models.context import Context
from models.errors import FirstRunError, NoVerdict, Unreachable
from models.radar import Candidate, Ranked
from pipelines.lookups import Lookups
from pipelines.masking import mask_url_passwords
from pipelines.radar import canonical, estimate, reading, shape
from pipelines.radar.model import Predict
from pipelines.radar.reading import Read

T = TypeVar("T")
READERS = 6


@dataclass
class Ranking:
    context: Context
    lookups: Lookups
    today: date
    duplicates: int = 0
    left_out: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def read(self, candidates: Sequence[Candidate], limit: int, allow_hosts: Sequence[str]) -> list[Read]:
        cleaned = (each.model_copy(update={"target": canonical.target(each.target)}) for each in candidates)
        distinct = _first_of_each((canonical.key(each.target), each) for each in cleaned)
        if len(distinct) > limit:
            self.notes.append(f"Only the first {limit} of {len(distinct):,} candidates were read; raise --limit.")

        def attempt(candidate: Candidate) -> Read | FirstRunError:
            try:
                return reading.read(self.context, self.lookups, candidate, allow_hosts)
            except FirstRunError as error:
                self.left_out[mask_url_passwords(candidate.target)] = str(error)
                return error

        with ThreadPoolExecutor(READERS) as readers:
            results = list(readers.map(attempt, distinct[:limit]))
        if results and all(isinstance(result, Unreachable) for result in results):
            raise Unreachable(f"No candidate could be read. {results[0]}")
        pages = [result for result in results if isinstance(result, Read)]
        kept = _first_of_each((page.canonical, page) for page in pages)
        self.duplicates = len(candidates) - len(distinct) + len(pages) - len(kept)
        if copies := sum(page.from_copy for page in kept):
            self.notes.append(f"{copies} of the pages could not be read here, and Exa's copy was ranked.")
        return kept

    def rank(self, pages: Sequence[Read], model: Predict | None) -> tuple[Ranked, ...]:
        ranked = (self._ranked(page, model) for page in pages)
        return tuple(sorted(ranked, key=lambda page: (-page.priority, page.canonical)))

    def _ranked(self, page: Read, model: Predict | None) -> Ranked:
        chances, by = estimate.plain(page, self.today), "rules"
        if endpoint := self.context.endpoints.typesafe:
            from pipelines.radar import judge

            try:
                chances, by = judge.chances(endpoint, self.lookups, page), "jev"
            except NoVerdict as error:
                self.notes.append(f"The rules answered in Jev's place: {error}")
        learnt = {"breaks": model(shape.of(page.runbook)), "break_by": "model"} if model else {"break_by": by}
        about = {"canonical": page.canonical, "steps": len(page.runbook.steps), "judged_by": by}
        return Ranked.model_validate(dict(page.candidate) | dict(chances) | about | learnt)


def _first_of_each(keyed: Iterable[tuple[str, T]]) -> list[T]:
    firsts: dict[str, T] = {}
    for key, value in keyed:
        firsts.setdefault(key, value)
    return list(firsts.values())
