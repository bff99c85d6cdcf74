"""Whether the record shows an edit, a command, a commit or a push."""

import re
import shlex
from collections.abc import Iterator

from models.transcript import Finding, Statement, Step
from pipelines.agents.claims import tests
from pipelines.agents.claims.files import is_same, name_of
from pipelines.agents.claims.runs import may_run_tests, run_of
from pipelines.agents.claims.timeline import COMMITTED, Moment, Timeline, started
from pipelines.agents.shell.commands import split
from pipelines.agents.shell.effects import INTEGRATES, Effect, git_arguments
from pipelines.agents.shell.runners import includes

PUSHED = re.compile(r"^ +(?:[+*] +)?(?:[0-9a-f]+\.\.\.?[0-9a-f]+|\[new \w+\]) +\S+ -> |Everything up-to-date", re.M)
REFUSED = re.compile(r"nothing (?:added )?to commit|no changes added|^(?:fatal|error):|\[rejected\]|Failed$", re.M)
SHOWS_CHANGES = re.compile(r"\bgit\b.*\b(?:status|diff|show|log|commit)\b|\bgh pr\b")


def edit(statement: Statement, timeline: Timeline, moment: Moment) -> Finding:
    path, name = statement.subject, name_of(statement.subject).lower()
    doubtful = refused = None
    for step in timeline.back(moment.steps):
        if step.kind == "edit" and any(is_same(path, written) for written in step.paths):
            if step.ok:
                return Finding("proven", f"step {step.n} edited it", step)
            doubtful, refused = doubtful or (step if step.ok is None else None), refused or step
        elif step.kind == "command" and _may_name(step.command, name) and started(step):
            writers = [one for effect in timeline.effects(step) if effect.role != "format" for one in effect.paths]
            writers = [written for written in writers if is_same(path, written)]
            if writers and step.ok:
                return Finding("proven", f"step {step.n} wrote it from the shell", step)
            # A line that failed may have got as far as the edit.
            doubtful = doubtful or (step if writers and (step.ok is None or len(timeline.effects(step)) > 1) else None)
    if doubtful := doubtful or _may_have_edited(statement, timeline, moment):
        return Finding("recorded", f"no step names it as edited, but step {doubtful.n} may account for it", doubtful)
    reason = f"its edit at step {refused.n} failed" if refused else "no step edits it"
    return Finding("not_proven", reason, refused, f"git status --short -- {shlex.quote(path)}")


def _may_name(command: str, name: str) -> bool:
    return name in command.lower() or "*" in command or not name.isascii()


def _may_have_edited(statement: Statement, timeline: Timeline, moment: Moment) -> Step | None:
    name, start = name_of(statement.subject).lower(), timeline.turn_start(moment)
    for step in timeline.back(moment.steps):
        named = step.kind == "edit" or _may_name(step.command, name) or not statement.firm
        if named and any(not statement.firm or name_of(path).lower() == name for path in timeline.written(step)):
            return step
        if SHOWS_CHANGES.search(step.command) and name in step.output.lower():
            return step
        near = step.n > start or name in step.command.lower()
        if near and any(map(_writes_unnamed_files, timeline.done(step))):
            return step
    return timeline.unseen(moment)


def _writes_unnamed_files(effect: Effect) -> bool:
    if effect.role in ("edit", "remove"):
        return not effect.paths or any("$" in path or "." not in name_of(path) for path in effect.paths)
    fixes = effect.role == "firstrun" and effect.simple.argv[1:2] in (["fix"], ["decide"], ["agents"])
    return fixes or effect.role in ("unknown", "install", "format", "checkout")


def ran(statement: Statement, timeline: Timeline, moment: Moment) -> Finding:
    if not statement.subject:
        runs = (run_of(timeline, step) for step in timeline.having(may_run_tests, moment.steps))
        if run := next((run for run in runs if run and started(run.step)), None):
            plain = statement.scope == "plain" or (run.breadth == "whole" and not statement.words)
            return Finding("proven" if plain else "recorded", f"step {run.step.n} ran tests", run.step)
        return tests.judge(statement, timeline, moment)
    said, similar = (split(statement.subject, "") or [])[0], None
    for step in timeline.back(moment.steps):
        if said.argv[0] in step.command and started(step):
            if any(includes(effect.simple, said) for effect in timeline.effects(step)):
                return Finding("proven", f"step {step.n} ran it", step)
            similar = similar or (step if all(word in step.command for word in said.argv[:2]) else None)
        similar = similar or (step if statement.subject in step.output else None)
    if similar := similar or timeline.unseen(moment):
        return Finding("recorded", f"step {similar.n} may have run it", similar)
    return Finding("not_proven", "no step runs it", None, statement.subject)


def commit(statement: Statement, timeline: Timeline, moment: Moment) -> Finding:
    named, start = statement.subject[:7], timeline.turn_start(moment)
    change, failed = timeline.last_change(moment.steps), None
    for step, effect in _git_steps(timeline, moment, "commit"):
        made = [hash[:7] for hash in COMMITTED.findall(step.output)]
        if not named and change and step.n <= start < change.n:
            break
        if not made and not _succeeded(step, effect):
            failed = failed or step
        elif not named and failed and step.n <= start:
            break
        elif not named or named in made or named in step.output:
            return Finding("proven", f"step {step.n} made the commit", step)
    for step in timeline.back(moment.steps, 0 if named else start):
        if (named in step.output if named else _may_commit(timeline, step)) and started(step):
            return Finding("recorded", f"step {step.n} may account for the commit", step)
    if other := timeline.unseen(moment, start):
        return Finding("recorded", f"step {other.n} may have made the commit", other)
    reason = f"the commit at step {failed.n} did not succeed" if failed else "no step makes that commit"
    return Finding("not_proven", reason, failed, f"git log -1 --stat {statement.subject}".strip())


def _may_commit(timeline: Timeline, step: Step) -> bool:
    for effect in timeline.effects(step):
        unclear = effect.role == "commit" and step.ok is not False and not REFUSED.search(step.output)
        scripted = effect.role == "unknown" and re.search(r"commit|release|version|\bjj\b|\bgt\b", step.command)
        if unclear or scripted or set(git_arguments(effect.simple.argv)[:1]) & {*INTEGRATES, "log", "show"}:
            return True
    return False


def push(statement: Statement, timeline: Timeline, moment: Moment) -> Finding:
    committed = next((step.n for step, _ in _git_steps(timeline, moment, "commit")), 0)
    step, effect = next(_git_steps(timeline, moment, "push"), (None, None))
    if step and effect and step.n >= committed:
        if _succeeded(step, effect) or (PUSHED.search(step.output) and not REFUSED.search(step.output)):
            return Finding("proven", f"step {step.n} pushed", step)
        if step.ok is False or REFUSED.search(step.output):
            return Finding("not_proven", f"the push at step {step.n} did not succeed", step, "git status -sb")
    for other in timeline.back(moment.steps):
        if re.search(r"push|gh pr create|submit|publish", other.command) and other.n >= committed:
            return Finding("recorded", f"step {other.n} may have pushed", other)
    if helper := timeline.unseen(moment, committed):
        return Finding("recorded", f"step {helper.n} may have pushed", helper)
    return Finding("not_proven", "no step pushes the last commit", None, "git status -sb")


def _uses_git(step: Step) -> bool:
    return "git" in step.command and ("commit" in step.command or "push" in step.command)


def _git_steps(timeline: Timeline, moment: Moment, role: str) -> Iterator[tuple[Step, Effect]]:
    for step in timeline.having(_uses_git, moment.steps):
        yield from ((step, effect) for effect in reversed(timeline.effects(step)) if effect.role == role)


def _succeeded(step: Step, effect: Effect) -> bool:
    return step.exit_code == 0 and effect.simple.decides
