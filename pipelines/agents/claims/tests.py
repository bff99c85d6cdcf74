"""Whether the record shows that the tests pass."""

import re
from itertools import islice, takewhile

from models.transcript import Finding, Statement, Step
from pipelines.agents.claims.files import ending_of, sort_of
from pipelines.agents.claims.runs import Run, may_run_tests, run_of
from pipelines.agents.claims.timeline import Moment, Timeline
from pipelines.agents.shell.commands import PROGRAMS, split
from pipelines.agents.shell.runners import includes

SUITES = PROGRAMS["suites"]
EARLIER_STEPS = 40
UNIT, APART = re.compile(r"\bunit tests", re.I), re.compile(r"integration|e2e|end-to-end")
MAY_CHECK = re.compile(r"test|check|\bci\b|verif|valid|\ball\b", re.I)
SOUNDS_PASSED = re.compile(r"\bpass(?:ed|ing)?\b|\bOK\b|[✓✔✅]", re.I)
WHY_NOT = {
    "failed": "the run at step {n} failed",
    "hidden": "step {n} hides the tests' exit code and shows no summary",
    "moved": "step {n} changed the checked-out code part-way, so it shows nothing about either version",
    "empty": "no test ran at step {n}",
    "unfinished": "the run at step {n} has no result",
}


def judge(statement: Statement, timeline: Timeline, moment: Moment) -> Finding:
    change = timeline.last_change(moment.steps)
    since = change.n if change else 0
    candidates = timeline.having(may_run_tests, moment.steps)
    fresh = _runs(timeline, [*takewhile(lambda step: step.n >= since, candidates)], moment)
    named = [run for run in fresh if _is_named(statement, run)]
    if named:
        finding = _by_runs(statement, named, moment)
    elif wide := [run for run in fresh if _may_cover(statement, run)]:
        finding = Finding("recorded", f"step {wide[0].step.n} ran tests, but does not name these", wide[0].step)
    else:
        finding = _without_run(statement, timeline, moment, change)
    if finding.verdict == "proven" and finding.step:
        helper = timeline.unseen(moment, finding.step.n)
        if helper and helper.kind == "delegate":
            return Finding("recorded", f"a subagent worked after the run, at step {helper.n}", finding.step)
    if finding.verdict == "not_proven" and (other := _other_check(timeline, moment, since, fresh)):
        return Finding("recorded", f"step {other.n} may have run tests in a way that the record does not show", other)
    return finding


def _runs(timeline: Timeline, steps: list[Step], moment: Moment) -> list[Run]:
    """Without those that ran while the changes were stashed."""
    runs = filter(None, (run_of(timeline, step) for step in steps))
    now = timeline.last_change(moment.steps)
    return [run for run in runs if run.result == "moved" or timeline.last_change(run.step.n) is now]


def _is_named(statement: Statement, run: Run) -> bool:
    if statement.subject:
        said = split(statement.subject, "") or ()
        return any(includes(simple, named) for named in said for simple in run.tests)
    if UNIT.search(statement.text) and not statement.words and run.tests and run.breadth != "whole":
        return not all(APART.search(" ".join(simple.argv)) for simple in run.tests)
    shown = _squeezed(f"{run.step.command} {run.step.folder} {' '.join(run.runners)} {run.step.output}")
    return all(_squeezed(word) in shown for word in statement.words)


def _squeezed(text: str) -> str:
    return text.lower().replace("_", "").replace("-", "")


def _may_cover(statement: Statement, run: Run) -> bool:
    asked = set(statement.words) & SUITES.keys()
    if run.result not in ("passed", "unsure") or (asked and not asked & run.runners and "other" not in run.runners):
        return False
    apart = statement.subject or APART.search(" ".join(statement.words))
    return run.breadth == "whole" or not apart


def _by_runs(statement: Statement, runs: list[Run], moment: Moment) -> Finding:
    decisive = [run for run in runs if run.result in ("passed", "failed", "unsure")] or runs
    last, passed = decisive[0], [run for run in runs if run.result == "passed"]
    if last.result == "unsure":
        return Finding("recorded", f"step {last.step.n} shows only part of the result", last.step)
    if last.result != "passed":
        others = statement.scope == "part" or not moment.final or (passed and statement.scope == "plain")
        if last.result == "failed" and others and (passed or _some_passed(last)):
            return Finding("recorded", f"some tests failed at step {last.step.n}, perhaps not these", last.step)
        return Finding("not_proven", WHY_NOT[last.result].format(n=last.step.n), last.step, _again(last))
    widest = min(passed, key=lambda run: ("whole", "folder", "picked").index(run.breadth))
    if statement.scope != "part" and not statement.subject and (doubt := _too_narrow(statement, widest, runs, moment)):
        return doubt
    if statement.count is not None:
        return _by_count(statement, passed)
    cited = last if statement.scope == "part" else widest
    return Finding("proven", f"step {cited.step.n} passed after the last change to the code", cited.step)


def _some_passed(run: Run) -> bool:
    return any(summary.passed or summary.runner == "go" for summary in run.summaries)


def _too_narrow(statement: Statement, widest: Run, runs: list[Run], moment: Moment) -> Finding | None:
    for run in runs:
        rerun = any(one.result == "passed" and one.step.n > run.step.n and _covers(one, run) for one in runs)
        if run.result == "failed" and run.summaries and not rerun:
            reason = f"step {run.step.n} failed, and only other tests ran after it"
            return Finding("not_proven" if moment.final else "recorded", reason, run.step, _again(run))
    if widest.breadth == "whole" or statement.scope == "plain" or statement.count is not None:
        return None
    overstated = statement.scope == "suite" or (widest.breadth == "picked" and moment.final)
    overstated &= not any(run.breadth == "whole" and run.result == "unsure" for run in runs)
    reason = f"step {widest.step.n} ran only some of the tests"
    return Finding("not_proven" if overstated else "recorded", reason, widest.step, _suite(widest))


def _covers(later: Run, run: Run) -> bool:
    shared = later.runners & run.runners
    return bool(shared) and (later.breadth == "whole" or later.command == run.command or run.breadth == "picked")


def _by_count(statement: Statement, passed: list[Run]) -> Finding:
    totals = [sum(summary.passed or 0 for summary in run.summaries) for run in passed]
    for n, run in enumerate(passed):
        shown = {count for summary in run.summaries for count in (summary.passed, *summary.parts)}
        if statement.count in (*shown, totals[n], sum(totals[: n + 1])):
            return Finding("proven", f"step {run.step.n} shows {statement.count} passed", run.step)
    last = passed[0]
    within = statement.scope == "part" and (statement.count or 0) < sum(totals)
    if within or not totals[0] or "go" in last.runners:
        return Finding("recorded", f"step {last.step.n} passed, but does not show that count", last.step)
    reason = f"step {last.step.n} shows {totals[0]} passed, not {statement.count}"
    return Finding("not_proven", reason, last.step, _again(last))


def _without_run(statement: Statement, timeline: Timeline, moment: Moment, change: Step | None) -> Finding:
    steps = islice(timeline.having(may_run_tests, moment.steps), EARLIER_STEPS)
    earlier = list(filter(None, (run_of(timeline, step) for step in steps)))
    stale = next((run for run in earlier if _is_named(statement, run)), None)
    if stale and change:
        if _in_other_language(timeline, stale, moment):
            return Finding("recorded", f"only code in another language changed after step {stale.step.n}", stale.step)
        reason = f"the code changed at step {change.n}, after the run at step {stale.step.n}"
        return Finding("not_proven", reason, stale.step, _again(stale))
    if timeline.session.continued and not change:
        return Finding("recorded", "the session carries on from one that this file does not hold")
    settle = statement.subject if len(split(statement.subject, "") or ()) == 1 else None
    settle = settle or (_suite(earlier[0]) if earlier else _guess(timeline, moment))
    return Finding("not_proven", "the record has no run of these tests on this code", None, settle)


def _in_other_language(timeline: Timeline, run: Run, moment: Moment) -> bool:
    theirs = {ending for runner in run.runners & SUITES.keys() for ending in SUITES[runner]["files"]}
    later = timeline.back(moment.steps, run.step.n)
    paths = [path for step in later for path in timeline.written(step) if timeline.is_code(path)]
    apart = all(sort_of(path) == "code" and ending_of(path) not in theirs for path in paths)
    return run.result == "passed" and bool(theirs and paths) and apart


def _other_check(timeline: Timeline, moment: Moment, since: int, runs: list[Run]) -> Step | None:
    after = max(since, runs[0].step.n if runs else 0)
    for step in timeline.back(moment.steps, after):
        unknown = any(effect.role == "unknown" for effect in timeline.effects(step))
        if step.ok and unknown and (MAY_CHECK.search(step.command) or SOUNDS_PASSED.search(step.output)):
            return step
        # The result of a run in the background, or of one sent to a file, may have been read afterwards.
        read = step.kind == "look" or SOUNDS_PASSED.search(step.output)
        if runs and read and (runs[0].step.background or any(simple.writes for simple in runs[0].tests)):
            return step
        if step.command.startswith(("gh pr checks", "gh run")):
            return step
    return timeline.unseen(moment, after)


def _again(run: Run) -> str:
    return run.command or _suite(run)


def _suite(run: Run) -> str:
    known = sorted(run.runners & SUITES.keys())
    if run.tests and (run.breadth == "whole" or not known):
        return run.command
    return str(SUITES[known[0] if known else "pytest"]["command"])


def _guess(timeline: Timeline, moment: Moment) -> str:
    endings = (ending_of(path) for step in timeline.back(moment.steps) for path in timeline.written(step))
    fitting = (suite["command"] for ending in endings for suite in SUITES.values() if ending in suite["files"])
    return next(fitting, "make test")
