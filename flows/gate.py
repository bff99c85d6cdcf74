"""Decide whether a run fails a CI job."""

import tempfile
from collections.abc import Callable, Sequence
from decimal import Decimal
from pathlib import Path

from flows.run import run_page
from models.context import Context
from models.errors import BadInput, NotFound
from models.gate import FailOn, Judged
from models.route import Route
from models.run import Outcome, RunState
from models.runbook import Runbook
from pipelines.git import Git
from pipelines.pages import files
from pipelines.pages.load import REMOTE, split_target
from pipelines.quickstart.run_folder import RunFolder

FAILING: dict[FailOn, set[Outcome]] = {
    "never": set(),
    "docs_bug": {"docs_bug"},
    "no_verdict": {"docs_bug", "needs_secret", "inconclusive"},
    "prerequisite": {"docs_bug", "needs_secret", "inconclusive", "needs_prerequisite"},
}


def check_base(context: Context, targets: Sequence[str], base: str) -> None:
    """Before any page runs, or a wrong revision would go unnoticed until a page breaks."""
    if not any(map(REMOTE.match, targets)):
        root = files.root_of([files.locate(split_target(target)[0]) for target in targets])
        try:
            Git(root, context.environ).commit(base)
        except NotFound:
            raise NotFound(f"{root} has no commit named {base!r} for --base; in a shallow clone, fetch it.") from None


def judge(
    context: Context, folder: RunFolder, state: RunState, fail_on: FailOn, base: str | None, say: Callable[[str], None]
) -> Judged:
    bugs = tuple(each for each in state.breaks if each.class_ == "docs_bug")
    if not (base and bugs and (route := folder.route)):
        return Judged(state=state, fails=state.outcome in FAILING[fail_on], new_breaks=bugs)
    before = _run_at(context, route, state, base, say)
    if before is None or not _shows_its_breaks(before[0]):
        note = f"At {base} the page {'has no verdict' if before else 'does not exist'}, so every break counts as new."
        return Judged(state=state, fails=fail_on != "never", new_breaks=bugs, note=note)
    earlier, runbook = before
    known = {(each.text, each.signature) for each in earlier.breaks}
    # Behind a break that the base could not get past, an unchanged step may have been broken all along.
    hidden = {step.text for step in runbook.steps if step.n > earlier.steps_run}
    old = tuple(each for each in bugs if (each.text, each.signature) in known or each.text in hidden)
    new = tuple(each for each in bugs if each not in old)
    note = f"The page is already broken at {base}, and this change adds no break." if not new else ""
    # An old break excuses a docs bug, but not the lack of a verdict.
    fails = fail_on != "never" if new else state.outcome in FAILING[fail_on] - {"docs_bug"}
    return Judged(state=state, fails=fails, new_breaks=new, old_breaks=old, note=note)


def _shows_its_breaks(state: RunState) -> bool:
    """A run that found a docs bug may still be inconclusive, as when it took a release for the local build."""
    return state.status in ("passed", "verified") or any(each.class_ == "docs_bug" for each in state.breaks)


def _run_at(
    context: Context, route: Route, state: RunState, base: str, say: Callable[[str], None]
) -> tuple[RunState, Runbook] | None:
    """The same run on the base revision. It is no run of the page's, so it is not kept and may spend nothing."""
    if route.root is None or not route.local:
        raise BadInput("--base compares revisions of a repository, so the page must be a file in one.")
    root, commit = route.root, Git(route.root, context.environ).commit(base)
    with tempfile.TemporaryDirectory() as name:
        copy = Path(name, "base")
        Git(Path(name), context.environ, online=True).run("clone", "--shared", "--no-checkout", "--", str(root), "base")
        Git(copy, context.environ).run("checkout", "--detach", commit)
        local = tuple(
            copy / path.relative_to(root) if path.is_relative_to(root) else path for path in state.options.sandbox.local
        )
        sandbox = state.options.sandbox.model_copy(update={"local": local})
        options = state.options.model_copy(update={"sandbox": sandbox, "cap_usd": Decimal(0)})
        targets = [f"{copy / page.path}{f'#{page.section}' if page.section else ''}" for page in route.pages]
        try:
            scratch = context.model_copy(update={"home": Path(name, "home")})
            done = run_page(scratch, targets, options, progress=lambda line: say(f"At {base}: {line}"), precedents=())
        except NotFound:
            return None
        return done.state, RunFolder(done.folder).runbook
