"""What `traces sweep` and `traces plan` print."""

from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path

from firstrun import output
from models.money import dollars
from models.sweep import Finding, Plan, Result, Sweep
from reports import sweep as report


def swept(sweep: Sweep, folder: Path, as_json: bool) -> None:
    if as_json:
        findings = [_finding_as_json(sweep, finding, folder) for finding in sweep.findings]
        results = [_result_as_json(result) for result in sweep.results]
        output.print_json(sweep.model_dump(mode="json") | {"folder": folder, "results": results, "findings": findings})
        return
    rows = ((each.scenario.name, each.scenario.truth.cell, each.recorded, _remark(each)) for each in sweep.results)
    output.print_table(("Scenario", "Truth (in/out)", "Recorded", ""), rows)
    findings_text = (line for finding in sweep.findings for line in _finding(sweep, finding, folder))
    fixed = (f"No longer found: {title}" for title in sweep.fixed)
    output.say(*findings_text, "", *fixed, *sweep.notes, report.headline(sweep))


def _remark(result: Result) -> str:
    if result.leads:
        return "wrong " + ", ".join(dict.fromkeys(lead.field for lead in result.leads))
    return "" if result.settled else " ".join(result.notes)


def _finding(sweep: Sweep, finding: Finding, folder: Path) -> Iterator[str]:
    yield f"\n{finding.title} ({'new' if finding.first_sweep == sweep.id else f'since sweep {finding.first_sweep}'})"
    yield f"  {finding.scenario}, {report.difference(finding)}"
    yield from (f"  {library}: {recorded}" for library, recorded in finding.others.items())
    yield f"  Reproduce: uv run {folder / finding.id / 'repro.py'}"
    yield f"  Seems known: {finding.issue_url}" if finding.issue_url else f"  {report.command(sweep, finding, folder)}"


def _finding_as_json(sweep: Sweep, finding: Finding, folder: Path) -> dict[str, object]:
    files = {"repro": folder / finding.id / "repro.py", "draft": folder / finding.id / "issue.md"}
    command = None if finding.issue_url else report.command(sweep, finding, folder)
    return dict(finding, new=finding.first_sweep == sweep.id, command=command, **files)


def _result_as_json(result: Result) -> dict[str, object]:
    return dict(result, scenario=result.scenario.name, truth=result.scenario.truth, verdict=result.verdict)


def planned(plan: Plan, as_json: bool) -> None:
    cost, rejected = sum((cost.usd for cost in plan.costs), Decimal(0)), len(plan.proposals) - len(plan.accepted)
    lines = list(_uncovered(plan)) if plan.proposed_by == "rules" else []
    for proposal in plan.proposals:
        if scenario := proposal.scenario:
            lines.append(f"Accepted {proposal.name} ({scenario.truth.cell}). {scenario.why}")
        else:
            lines.append(f"Rejected {proposal.name} in round {proposal.round}. {proposal.rejected}")
    if plan.spend_before_usd is not None:
        before, after = dollars(plan.spend_before_usd), dollars(plan.spend_after_usd)
        lines.append(f"The key's spend at the proxy, which lags: {before} before, {after} after.")
    summary = f"Plan {plan.id} by {plan.proposed_by}. Accepted: {len(plan.accepted)}. Rejected: {rejected}."
    following = [f"Run them: firstrun traces sweep {plan.library} --proposed"] if plan.accepted else []
    fields = dict(plan, accepted=plan.accepted, rejected=rejected, model_cost_usd=cost)
    output.answer(as_json, fields, *lines, *plan.notes, f"{summary} Cost: {dollars(cost)}.", *following)


def _uncovered(plan: Plan) -> Iterator[str]:
    by_app = defaultdict(list)
    for pair in plan.uncovered:
        app, _, behaviour = pair.partition("/")
        by_app[app].append(behaviour)
    yield f"Pairs not yet covered: {len(plan.uncovered)}"
    yield from (f"  {app}: {', '.join(behaviours)}" for app, behaviours in by_app.items())
