"""Have Claude propose scenarios from a library's source or, with no key, take the pairs that nothing covers."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from decimal import Decimal
from typing import Any

from pydantic import BaseModel, SkipValidation

from models.context import Context, Endpoint
from models.errors import ServiceFailed, UnusableAnswer
from models.sweep import FIELDS, Plan, Proposal, Scenario
from pipelines import evidence
from pipelines.judges.meter import Check, Meter
from pipelines.traces.recorder import Recorder
from pipelines.traces.sweep import catalog, environment, litellm, proposals
from pipelines.traces.sweep.environment import Environment
from pipelines.traces.sweep.runner import Runner, running
from pipelines.traces.sweep.sweep import Session
from pipelines.traces.tables import DATA, table

FILE = "plan.json"
RETURNS, RETRIES = 2, 2
"""How often rejected proposals go back, and how often a reply that is not JSON is asked for again."""
SOURCE_CHARACTERS = 42_000
TOKENS_A_SCENARIO = 400


class Reply(BaseModel):
    # Each is checked on its own, so that one bad proposal does not cost the others.
    scenarios: list[SkipValidation[Scenario]]


@dataclass(frozen=True)
class Wanted:
    most: int
    known: Sequence[Scenario]
    findings: Sequence[dict[str, Any]]
    cap_usd: Decimal
    litellm: bool | None = None
    """None asks the address."""


def plan(session: Session, wanted: Wanted) -> Plan:
    """The plan is saved as it grows, so what was accepted and paid for outlives an error."""
    library = session.library
    with environment.opened(session.context, library, session.say) as built, running(built, library) as runner:
        with session.trace("planner") as trace, session.trace("runner") as runs:
            planner = _Planner(session, wanted, built, trace)
            planner.propose(runner, runs)
            verdict = "accepted" if planner.plan.accepted else "none_accepted"
            trace.set(verdict=verdict, accepted=len(planner.plan.accepted), proposed=len(planner.plan.proposals))
            runs.set(verdict=verdict)
        planner.save(notes=tuple(session.notes))
        return planner.plan


class _Planner:
    def __init__(self, session: Session, wanted: Wanted, built: Environment, trace: Recorder) -> None:
        self._session, self._wanted, self._built, self._trace = session, wanted, built, trace
        self._endpoint, library = session.context.endpoints.anthropic, session.library
        self._proxy: Endpoint | None = None
        self._meter = Meter(wanted.cap_usd, (), trace.cost, self._before_call, lambda costs: self.save(costs=costs))
        self.plan = Plan(id=session.folder.name, library=library.name, version=built.version, proposed_by="rules")
        self.save(uncovered=tuple(pair for pair in catalog.pairs(library) if pair not in self._covered))

    @property
    def _covered(self) -> set[str]:
        return {scenario.name for scenario in (*self._wanted.known, *self.plan.accepted)}

    def save(self, **fields: object) -> None:
        self.plan = self.plan.model_copy(update=fields)
        evidence.save(self._session.folder / FILE, self.plan)

    def propose(self, runner: Runner, runs: Recorder) -> None:
        if not (self._endpoint and self.plan.uncovered):
            with runs.span("untraced", "TOOL"):
                found = proposals.by_rules(self.plan.uncovered, self._covered, self._wanted.most, runner)
            return self.save(proposals=tuple(found))
        self.save(proposed_by=self._model())
        if litellm.in_front(self._endpoint) if self._wanted.litellm is None else self._wanted.litellm:
            self._proxy = self._endpoint
        try:
            return self._rounds(self._endpoint, runner, runs)
        finally:
            if self._proxy:
                with suppress(ServiceFailed):
                    self.save(spend_after_usd=litellm.spend(self._proxy))

    def _model(self) -> str:
        if "opus" not in (model := self._session.context.model).lower():
            return model
        default = str(Context.model_fields["model"].default)
        self._session.notes.append(f"A plan never uses an Opus model, so {default} took the place of {model}.")
        return default

    def _rounds(self, endpoint: Endpoint, runner: Runner, runs: Recorder) -> None:
        rejected: list[Proposal] = []
        for number in range(1, RETURNS + 2):
            room = self._wanted.most - len(self.plan.accepted)
            self._session.say(f"Asking {self.plan.proposed_by} for scenarios (round {number})")
            offered = self._ask(endpoint, self._prompt(room, rejected), room)[:room]
            with runs.span("untraced", "TOOL", round=number):
                judged = proposals.judge(offered, self._session.library, self._covered, runner)
            self.save(proposals=(*self.plan.proposals, *(each.model_copy(update={"round": number}) for each in judged)))
            if not (rejected := [each for each in judged if each.rejected]):
                return

    def _ask(self, endpoint: Endpoint, prompt: str, room: int) -> list[Any]:
        from pipelines.judges import claude

        system, tokens = (DATA / "planner.txt").read_text("utf-8"), 2000 + TOKENS_A_SCENARIO * room
        for _ in range(RETRIES + 1):
            try:
                model = self.plan.proposed_by
                return claude.ask(
                    endpoint, self._meter, "plan", model, system, prompt, Reply, max_tokens=tokens
                ).value.scenarios
            except UnusableAnswer:
                self.save(invalid_replies=self.plan.invalid_replies + 1)
        raise ServiceFailed(f"Claude gave no valid JSON in {RETRIES + 1} tries, so planning stopped; try again later.")

    def _prompt(self, room: int, rejected: Sequence[Proposal]) -> str:
        from pipelines.judges.claude import as_data

        library, covered = self._session.library, self._covered
        files = [path for name in library.wrappers if (path := self._built.site / name).is_file()]
        truths: dict[str, list[str]] = {}
        for scenario in (*self._wanted.known, *self.plan.accepted):
            truths.setdefault(scenario.truth.model_dump_json(exclude_none=True), []).append(scenario.name)
        return as_data(
            library=f"{library.name} {self._built.version}",
            source={
                str(path.relative_to(self._built.site)): path.read_text("utf-8")[: SOURCE_CHARACTERS // len(files)]
                for path in files
            },
            apps={api: table("apps")[api] for api in library.setup},
            behaviours={name: behaviour.about for name, behaviour in catalog.behaviours().items()},
            scenarios=truths,
            findings=self._wanted.findings,
            uncovered=[pair for pair in self.plan.uncovered if pair not in covered],
            comparable=FIELDS,
            wanted=room,
            rejected=[{"scenario": each.name, "reason": each.rejected} for each in rejected],
        )

    def _before_call(self, check: Check) -> None:
        with self._trace.span("budget", "GUARDRAIL", **asdict(check)) as span:
            if any("opus" in (cost.model or "").lower() for cost in self.plan.costs):
                raise ServiceFailed(
                    f"{self.plan.proposed_by} was answered by an Opus model; set FIRSTRUN_MODEL to another."
                )
            if self._proxy:
                span.set(key_spend_usd=(spent := litellm.spend(self._proxy)))
                before = spent if self.plan.spend_before_usd is None else self.plan.spend_before_usd
                self.save(spend_before_usd=before)
                # The proxy writes its figure late, so it may not yet hold what this plan has spent.
                spent = max(spent, before + self._meter.spent_usd)
                litellm.require_room(spent, check.worst_usd, self._session.context.litellm_limit_usd)
            if not check.allowed:
                span.fail("The call would pass the cap.")
