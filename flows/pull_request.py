"""Get a proven patch ready to be sent. A person runs the commands: FirstRun opens nothing."""

import shlex
from pathlib import Path

from models.context import Context
from models.followups import Bisect, Hold, PullRequest
from models.route import Route
from pipelines import evidence
from pipelines.masking import mask_url_passwords
from pipelines.pages.load import load_route
from pipelines.quickstart import run_folder, upstream
from pipelines.quickstart.run_folder import PATCH, RunFolder
from reports import gh, run_report


def prepare(context: Context, run: str, repository: str | None = None) -> tuple[PullRequest, Path]:
    """The record, and the file that holds the text."""
    folder = run_folder.find(context, run)
    route, fixed = folder.proven_fix()
    repository = upstream.address(route, repository, context.environ)
    checked, hold = _check(context, route, fixed, repository)
    state, bisected = folder.state, folder.followups / "bisect.json"
    cause = evidence.load(bisected, Bisect) if bisected.exists() else None
    body, title = folder.followups / "pr_body.md", run_report.pull_request_title(state)
    evidence.write(body, run_report.pull_request(state, folder.patch_text, cause))
    name = upstream.github_name(repository)
    if hold is None:
        commands = _commands(folder, route, fixed, title, body, name)
    else:
        commands = (gh.issue_create(title, body, repo=name),) if hold.kind == "discuss_first" else ()
    result = PullRequest(run_id=state.id, title=title, repository=name, checked=checked, hold=hold, commands=commands)
    evidence.save(folder.followups / "pull_request.json", result)
    return result, body


def _check(context: Context, route: Route, fixed: Route, repository: str | None) -> tuple[str, Hold | None]:
    if repository:
        with upstream.cloned(repository, context.environ) as source:
            return mask_url_passwords(repository), _hold(source, route, fixed)
    if route.root:
        return f"{route.root}, which has no remote", _hold(upstream.Upstream(route.root), route, fixed)
    today = load_route(context, [page.target for page in route.pages])
    current = {source.path: source.text.encode() for source in today.sources}
    return f"{route.target}; name its repository with --repo to check its rules", upstream.without_the_fault(
        route, fixed, current
    )


def _hold(source: upstream.Upstream, route: Route, fixed: Route) -> Hold | None:
    current = {each.path: source.read(each.path) for each in route.sources}
    return upstream.without_the_fault(route, fixed, current) or source.rule_against()


def _commands(
    folder: RunFolder, route: Route, fixed: Route, title: str, body: Path, name: str | None
) -> tuple[str, ...]:
    enter = [["cd", "--", str(route.root)]] if route.root else []
    if name and not route.root:
        enter = [["gh", "repo", "fork", "--clone", name], ["cd", "--", name.partition("/")[2]]]
    changed = [after.path for before, after in zip(route.sources, fixed.sources, strict=True) if before != after]
    applied = route.root and upstream.without_the_fault(
        route, fixed, {p: upstream.Upstream(route.root).read(p) for p in changed}
    )
    steps = [
        *enter,
        ["git", "switch", "-c", f"docs-fix-{folder.path.name}"],
        *([] if applied else [["git", "apply", str(folder.path / PATCH)]]),
        ["git", "commit", "-m", title, "--", *changed],
    ]
    return (*map(shlex.join, steps), gh.pr_create(title, body, repo=name))
