"""One sweep: the planner, runner, comparer, checker and deduper, each as a trace of one session."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from models.context import Context
from models.errors import NoVerdict, ServiceFailed
from models.sweep import Finding, Result, Scenario, Sweep
from pipelines.traces.recorder import Recorder, recording
from pipelines.traces.sweep import checker, comparer, deduper, environment, witness
from pipelines.traces.sweep.catalog import Library
from pipelines.traces.sweep.runner import Runner, running


@dataclass
class Session:
    """One command, whose id is its folder's name."""

    context: Context
    folder: Path
    library: Library
    say: Callable[[str], None]
    notes: list[str] = field(default_factory=list)

    @contextmanager
    def trace(self, role: str) -> Iterator[Recorder]:
        named = {"run_id": self.folder.name, "library": self.library.name, "verdict": "stopped"}
        with recording(
            self.context, self.folder, f"firstrun.{role}", session=self.folder.name, secrets=(), **named
        ) as trace:
            yield trace
        self.notes += [problem for problem in trace.problems if problem not in self.notes]


@dataclass(frozen=True)
class Past:
    """What earlier sweeps left in the warehouse."""

    first_sweeps: Mapping[str, str] = field(default_factory=dict)
    standing: Sequence[tuple[str, str, Sequence[str]]] = ()
    """The id, title and scenarios of each of this library's findings that stands."""
    others: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """For each scenario, what each other library recorded."""


def sweep(session: Session, offered: Sequence[Scenario], past: Past, *, whole: bool, fresh: bool = False) -> Sweep:
    library, started = session.library, datetime.now(UTC)
    with session.trace("planner") as trace:
        scenarios = [scenario for scenario in offered if scenario.api in library.setup]
        trace.set(verdict="planned", scenarios=len(scenarios))
    with environment.opened(session.context, library, session.say, fresh) as built, running(built, library) as runner:
        session.say(f"Running {len(scenarios)} scenarios under {library.name} {built.version}")
        results = _results(session, runner, scenarios)
    if not any(result.recorded for result in results):
        raise NoVerdict(f"No scenario could be run under {library.name} {built.version}. {results[0].notes[0]}")
    findings = _findings(session, results, past)
    right, found = {each.scenario.name for each in results if each.settled}, {finding.id for finding in findings}
    return Sweep(
        id=session.folder.name,
        library=library.name,
        version=built.version,
        repo=library.repo,
        packages=built.packages,
        started=started,
        seconds=(datetime.now(UTC) - started).total_seconds(),
        whole=whole,
        results=tuple(results),
        findings=tuple(findings),
        fixed=tuple(title for name, title, shown in past.standing if name not in found and right.issuperset(shown)),
        notes=tuple(session.notes),
    )


def _results(session: Session, runner: Runner, scenarios: list[Scenario]) -> list[Result]:
    with session.trace("runner") as trace:
        with trace.span("untraced", "TOOL"):
            untraced = dict(zip(scenarios, runner.untraced(scenarios), strict=True))
        doubts = {scenario: witness.disagreement(scenario.truth, seen) for scenario, seen in untraced.items()}
        confirmed = [scenario for scenario in scenarios if not doubts[scenario]]
        with trace.span("traced", "TOOL"):
            traced = runner.traced(confirmed)
        trace.set(verdict="confirmed" if confirmed == scenarios else "unconfirmed", confirmed=len(confirmed))

    def again(some: list[Scenario]) -> list[Result]:
        return list(map(comparer.compare, some, map(untraced.__getitem__, some), runner.traced(some)))

    with session.trace("comparer") as trace:
        compared = list(map(comparer.compare, confirmed, map(untraced.__getitem__, confirmed), traced))
        _note_leads(trace, compared, "leads")
    with session.trace("checker") as trace:
        checked = checker.check(session.library.name, compared, again)
        _note_leads(trace, checked, "findings")
    doubted = [Result(scenario=scenario, settled=False, notes=(why,)) for scenario, why in doubts.items() if why]
    return sorted([*checked, *doubted], key=lambda result: scenarios.index(result.scenario))


def _note_leads(trace: Recorder, results: Sequence[Result], verdict: str) -> None:
    for result in filter(lambda result: result.leads, results):
        with trace.span(result.scenario.name, "GUARDRAIL", recorded=result.recorded) as span:
            span.set(fields=" ".join(lead.field for lead in result.leads))
    trace.set(verdict=verdict if any(result.leads for result in results) else "clean")


def _findings(session: Session, results: Sequence[Result], past: Past) -> list[Finding]:
    library, sweep_id, issues = session.library, session.folder.name, {}
    with session.trace("deduper") as trace:
        if (github := session.context.endpoints.github) and any(result.leads for result in results):
            try:
                issues = deduper.github_issues(github, library.repo, list(library.setup))
            except ServiceFailed as error:
                session.notes.append(str(error))
        findings = deduper.group(library.name, results, sweep_id, past.first_sweeps, issues)
        new = any(finding.first_sweep == sweep_id and not finding.issue_url for finding in findings)
        trace.set(verdict="new" if new else "known" if findings else "clean", findings=len(findings))
    return [each.model_copy(update={"others": dict(past.others.get(each.scenario, {}))}) for each in findings]
