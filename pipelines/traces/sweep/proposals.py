"""Judge proposed scenarios. Nothing that a model wrote is run: a proposal only names an app and a behaviour."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any

from pydantic import ValidationError

from models.sweep import FIELDS, Proposal, Scenario, Truth
from models.trace import COUNTS
from pipelines.traces.sweep import catalog, witness
from pipelines.traces.sweep.catalog import Library
from pipelines.traces.sweep.runner import Runner


def judge(offered: Sequence[Any], library: Library, covered: Collection[str], runner: Runner) -> list[Proposal]:
    judged: list[Proposal] = []
    for raw in offered:
        judged.append(_on_paper(raw, library, {*covered, *(each.name for each in judged if each.scenario)}))
    runs = iter(runner.untraced([each.scenario for each in judged if each.scenario]))
    doubts = [each.scenario and witness.disagreement(each.scenario.truth, next(runs)) for each in judged]
    return [Proposal(name=each.name, rejected=why) if why else each for each, why in zip(judged, doubts, strict=True)]


def _on_paper(raw: Any, library: Library, covered: Collection[str]) -> Proposal:
    try:
        scenario = Scenario.model_validate(raw)
    except ValidationError as error:
        name = f"{raw.get('app')}/{raw.get('behaviour')}" if isinstance(raw, dict) else "?"
        wrong = "; ".join(f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors()[:3])
        return Proposal(name=name[:200], rejected=f"It does not fit the schema ({wrong[:300]}).")
    why = _objection(scenario, library, covered)
    return Proposal(name=scenario.name[:200], scenario=None if why else scenario, rejected=why)


def _objection(scenario: Scenario, library: Library, covered: Collection[str]) -> str | None:
    app, behaviour = catalog.apps().get(scenario.app), catalog.behaviours().get(scenario.behaviour)
    if not app:
        return "There is no such app."
    if app.api not in library.setup:
        return f"{library.name} does not trace the {app.api} SDK."
    if not behaviour or not app.supports(behaviour):
        return "The fake provider does not have that behaviour for this app."
    if scenario.name in covered:
        return "That pair has a scenario already."
    comparable = [name for name in FIELDS if name not in COUNTS or getattr(scenario.truth, name) is not None]
    # A proposal that names no fields asks for whatever can be compared.
    if "fields" in scenario.model_fields_set and not (scenario.fields and set(scenario.fields) <= set(comparable)):
        return f"With this truth, the fields that can be compared are {', '.join(comparable)}."
    return None


def by_rules(uncovered: Sequence[str], covered: Collection[str], most: int, runner: Runner) -> list[Proposal]:
    """The pairs whose apps and behaviours have been tried least, with the truth that an untraced run shows."""
    tried = Counter(part for name in covered for part in name.split("/"))
    left, drafts = list(uncovered), list[Scenario]()
    while left and len(drafts) < most:
        left.remove(name := min(left, key=lambda pair: sum(tried[part] for part in pair.split("/"))))
        app, behaviour = name.split("/")
        tried.update((app, behaviour))
        drafts.append(Scenario(app=app, behaviour=behaviour, truth=Truth(status="ok", model="")))
    proposals = []
    for draft, seen in zip(drafts, runner.untraced(drafts), strict=True):
        scenario = draft.model_copy(update={"truth": witness.truth(seen), "why": "No scenario has this pair."})
        why = witness.disagreement(scenario.truth, seen)
        proposals.append(Proposal(name=draft.name, scenario=None if why else scenario, rejected=why))
    return proposals
