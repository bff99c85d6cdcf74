"""A sweep's summary, and the issue draft of each finding."""

from collections import Counter
from pathlib import Path

from models.sweep import Finding, Sweep, shown
from reports import gh
from reports.markdown import render


def headline(sweep: Sweep) -> str:
    verdicts = Counter(result.verdict for result in sweep.results)
    tally = ", ".join(
        f"{verdict} in {verdicts[verdict]}" for verdict in ("right", "wrong", "unsettled") if verdicts[verdict]
    )
    new = sum(finding.first_sweep == sweep.id for finding in sweep.findings)
    found = f"Findings: {len(sweep.findings)}, new: {new}." if sweep.findings else "No findings."
    return f"{sweep.library} {sweep.version}: {tally} of {len(sweep.results)} scenarios. {found}"


def difference(finding: Finding) -> str:
    return f"{finding.field}: expected {shown(finding.expected)}, recorded {shown(finding.recorded)}"


def issue(sweep: Sweep, finding: Finding, repro: str) -> str:
    results = [result for result in sweep.results if result.scenario.name in finding.scenarios]
    return render(
        "tracer_issue.md.j2", sweep=sweep, finding=finding, difference=difference(finding), results=results, repro=repro
    )


def command(sweep: Sweep, finding: Finding, folder: Path) -> str:
    return gh.issue_create(finding.title, folder / finding.id / "issue.md", repo=sweep.repo)
