"""Run one page: read it, plan it, investigate it, and leave its folder complete."""

import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from business import receipts
from flows import recent
from models.config import Labels, RunOptions
from models.context import Context
from models.errors import BadInput, NoVerdict, SandboxFailed
from models.route import Route
from models.run import Precedent, RunState
from pipelines import evidence
from pipelines.masking import mask_url_passwords
from pipelines.pages.load import load_route
from pipelines.quickstart import run_folder, verdict
from pipelines.quickstart.advisers import Advisers, AskPerson
from pipelines.quickstart.draft import Draft
from pipelines.quickstart.execute import Conditions
from pipelines.quickstart.investigation import Investigation
from pipelines.quickstart.journal import Journal
from pipelines.quickstart.planning.plan import plan
from pipelines.quickstart.run_folder import RunFolder
from pipelines.sandbox.bench import open_bench
from pipelines.traces.recorder import recording
from reports import run_report

NO_LABELS = Labels()


@dataclass(frozen=True)
class Finished:
    state: RunState
    folder: Path
    cached: bool = False


def run_page(
    context: Context,
    targets: Sequence[str],
    options: RunOptions,
    *,
    labels: Labels = NO_LABELS,
    fresh: bool = False,
    run_id: str | None = None,
    progress: Callable[[str], None] | None = None,
    precedents: Sequence[Precedent] | None = None,
    named: bool = True,
    route: Route | None = None,
    ask_person: AskPerson | None = None,
) -> Finished:
    """With the id of an unfinished run, that run goes on. The caller loads the lake."""
    folder = RunFolder(context.home / "runs" / (run_id or evidence.new_id()))
    with _claimed(folder):
        state = _opening_state(context, folder, targets, options, labels)
        if state.status:
            receipts.ensure(context, folder.path)
            return Finished(state, folder.path)
        secrets = [secret.value.get_secret_value() for secret in options.secrets]
        named_as: dict[str, Any] = {"run_id": state.id, "target": state.target, "cap_usd": state.options.cap_usd}
        with recording(context, folder.path, "firstrun.run", secrets=secrets, **named_as) as trace:
            journal = Journal(folder.path, state, trace, progress or (lambda _: None))
            known = cache(lambda: _known(context) if precedents is None else precedents)
            earlier = None
            try:
                route = folder.route or route or _read(context, targets, named, journal)
                journal.update(target=route.target, fingerprint=recent.fingerprint(route, state.options))
                if not fresh and labels.origin == "user" and (earlier := recent.find(context, route, journal.state)):
                    raise NoVerdict(f"Run {earlier.path.name} answered for this page, so it was only read.")
                ending = _investigate(route, folder, Advisers(context, journal, known, state, ask_person))
            except NoVerdict as error:
                ending = verdict.cut_short(journal.state, str(error))
            trace.set(status=ending["status"], outcome=ending["outcome"])
        if earlier is None:
            return _finish(context, journal, folder, ending)
        if journal.state.costs:  # what was paid to read the page stays on record
            _finish(context, journal, folder, ending)
        else:
            shutil.rmtree(folder.path)
        return Finished(earlier.state, earlier.path, cached=True)


def resume(context: Context, name: str, options: RunOptions, **keywords: Any) -> Finished:
    """Of `options`, only the secrets count: the rest are the run's own."""
    folder = run_folder.find(context, name)
    state = folder.state
    return run_page(context, state.target.split(" "), options, fresh=True, run_id=state.id, **keywords)


@contextmanager
def _claimed(folder: RunFolder) -> Iterator[None]:
    folder.path.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder.path / ".lock", timeout=0):
            yield
    except Timeout:
        raise BadInput(f"Run {folder.path.name} is still going on in another process.") from None
    except BaseException as error:
        # A run that was refused before it did or paid anything is no run.
        if not folder.begun or not (folder.state.attempts or folder.state.costs):
            shutil.rmtree(folder.path, ignore_errors=True)
        elif isinstance(error, SandboxFailed):
            raise SandboxFailed(f"{error} `firstrun run --resume {folder.path.name}` goes on with the run.") from error
        raise


def _opening_state(
    context: Context, folder: RunFolder, targets: Sequence[str], options: RunOptions, labels: Labels
) -> RunState:
    if not folder.begun:
        cap = context.max_cost_usd if options.cap_usd is None else options.cap_usd
        return RunState(
            id=folder.path.name,
            target=mask_url_passwords(" ".join(targets)),
            fingerprint="",
            options=options.model_copy(update={"cap_usd": cap}),
            labels=labels,
            started=datetime.now(UTC),
        )
    state = folder.state
    return state.model_copy(update={"options": state.options.model_copy(update={"secrets": options.secrets})})


def _read(context: Context, targets: Sequence[str], named: bool, journal: Journal) -> Route:
    with journal.trace.span("read", "TOOL"):
        allowed = journal.state.options.sandbox.allow_hosts
        return load_route(context, targets, named=named, meter=journal.meter, allow_hosts=allowed)


def _known(context: Context) -> Sequence[Precedent]:
    from flows import precedents

    return precedents.known(context)


def _investigate(route: Route, folder: RunFolder, advisers: Advisers) -> dict[str, Any]:
    journal, options = advisers.journal, advisers.journal.state.options
    with journal.trace.span("plan", "TOOL"):
        page = Draft.unpatched(route, plan(route, options.plan))
    folder.save_plan(route, page.runbook)
    if journal.state.attempts:
        journal.note("The run was interrupted. It went on in a new container, with what it had already paid for.")
    journal.update(steps_planned=len(page.runbook.steps), breaks=(), repairs=())
    if reason := verdict.nothing_to_run(page.runbook):
        raise NoVerdict(reason)
    with open_bench(advisers.context, options.sandbox, local_page=route.local, say=journal.say) as bench:
        journal.update(image=bench.image)
        conditions = Conditions(bench, options, deadline=time.monotonic() + options.run_timeout)
        investigation = Investigation(page, conditions, advisers)
        draft = investigation.conduct()
        ending = verdict.conclude(journal.state, page, draft, bench.unused_local_builds)
    for note in bench.notes:
        journal.note(note)
    if ending["status"] == "verified" and ending["outcome"] == "docs_bug":
        folder.save_fix(draft.route, investigation.diff(draft))
    return ending


def _finish(context: Context, journal: Journal, folder: RunFolder, ending: dict[str, Any]) -> Finished:
    """The status is saved after the reports, so that a run that has one is whole."""
    notes = (*journal.state.notes, *journal.trace.problems)
    state = journal.state.model_copy(update={**ending, "notes": notes, "finished": datetime.now(UTC)})
    evidence.write(folder.path / "report.md", run_report.report(state, folder.runbook, folder.patch_text))
    if folder.patch_text:
        evidence.write(folder.path / "pr_body.md", run_report.pull_request(state, folder.patch_text))
    journal.update(**dict(state))
    receipts.issue(context, folder.path)
    recent.remember(context, state)
    return Finished(state, folder.path)
