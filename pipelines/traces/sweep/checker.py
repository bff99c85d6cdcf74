"""Keep only the leads that are no documented choice and that come back in new processes."""

from collections.abc import Callable, Sequence

from models.sweep import Lead, Result, Scenario
from pipelines.traces.tables import table

REPEATS = 2


def check(library: str, results: Sequence[Result], again: Callable[[list[Scenario]], list[Result]]) -> list[Result]:
    """The untraced run has agreed with each of these scenarios already."""
    checked = {result.scenario.name: _without_choices(library, result) for result in results}
    for _ in range(REPEATS):
        for repeat in again([result.scenario for result in checked.values() if result.leads]):
            checked[repeat.scenario.name] = _repeated(checked[repeat.scenario.name], repeat)
    return list(checked.values())


def _without_choices(library: str, result: Result) -> Result:
    reasons = [_choice(library, result.scenario, lead) for lead in result.leads]
    leads = tuple(lead for lead, why in zip(result.leads, reasons, strict=True) if not why)
    return result.model_copy(update={"leads": leads, "notes": (*result.notes, *dict.fromkeys(filter(None, reasons)))})


def _choice(library: str, scenario: Scenario, lead: Lead) -> str | None:
    facts = dict(lead, library=library, ending=scenario.truth.ending, api=scenario.api)
    for choice in table("choices")["choices"]:
        if all(facts[name] in values for name, values in choice.items() if name != "why"):
            return str(choice["why"])
    return None


def _repeated(result: Result, repeat: Result) -> Result:
    if not (gone := [lead.field for lead in result.leads if lead not in repeat.leads]):
        return result
    leads = tuple(lead for lead in result.leads if lead in repeat.leads)
    notes = (*result.notes, f"The difference in {', '.join(gone)} did not repeat.")
    return result.model_copy(update={"leads": leads, "settled": False, "notes": notes})
