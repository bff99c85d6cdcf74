"""Set a repository up for FirstRun: its settings and its workflow."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import distribution
from importlib.resources import files
from pathlib import Path
from urllib.parse import unquote, urlsplit

import tomlkit

from models.context import Context
from models.errors import BadInput
from pipelines import evidence
from pipelines.git import Git
from pipelines.pages.load import load_route
from pipelines.quickstart.discovery import quickstarts
from pipelines.quickstart.planning.plan import plan
from pipelines.quickstart.upstream import github_name
from pipelines.text import decode

SETTINGS, WORKFLOW = "firstrun.toml", ".github/workflows/firstrun.yml"
EXAMPLE_ACTION = "OWNER/firstrun@main"
NAME_THE_ACTION = "Run 'firstrun init --action OWNER/REPO@REVISION', with the GitHub repository that holds FirstRun."
# Anyone could own a made-up address, so a step that fails and says why stands in for an action that is not known.
STAND_IN = f"""      - run: |
          echo "::error::No page was checked. {NAME_THE_ACTION}"
          exit 1
"""


@dataclass(frozen=True)
class Adopted:
    pages: dict[str, int]
    written: list[str]
    kept: list[str]
    """Files that were there already, and were left alone."""
    action: str | None
    remedy: str | None
    """What must be done before the workflow can check a page."""


def adopt(context: Context, root: Path, action: str | None, listed: Sequence[Sequence[str]] | None) -> Adopted:
    """`listed` are the pages and routes of the repository's settings, or None where it has no settings."""
    action = action or _own_address(context)
    if action and not re.fullmatch(r"[\w.-]+/[\w./-]+@[\w./-]+", action):
        raise BadInput(f"--action takes OWNER/REPOSITORY@REVISION, not {action!r}.")
    pages, has_package = _pages(context, root, listed)
    file = root / WORKFLOW
    before = decode(file.read_bytes()).replace("\r\n", "\n") if file.exists() else None
    workflow = _workflow(before, action, has_package)
    wanted = {} if listed else {SETTINGS: tomlkit.dumps({"pages": list(pages)})}
    wanted |= {} if workflow == before else {WORKFLOW: workflow}
    for name, text in wanted.items():
        evidence.write(root / name, text)
    settings = SETTINGS if (root / SETTINGS).exists() else "pyproject.toml"
    kept = [name for name in (settings, WORKFLOW) if name not in wanted]
    return Adopted(pages, list(wanted), kept, action, NAME_THE_ACTION if _lacks_action(workflow) else None)


def _pages(context: Context, root: Path, listed: Sequence[Sequence[str]] | None) -> tuple[dict[str, int], bool]:
    """Each page's number of steps, and whether the repository builds a package that one of them is about."""
    if listed:
        routes = [load_route(context, list(targets)) for targets in listed]
        pages = {route.target.replace(f"{root}/", ""): len(plan(route).steps) for route in routes}
    elif not (pages := dict(quickstarts(context, root))):
        raise BadInput(
            f"No README, quickstart or tutorial in {root} has steps to run; "
            f'write pages = ["PAGE.md"] in {SETTINGS}, and try again.'
        )
    elif listed is not None:
        raise BadInput(f"The settings in {root} list no page; add pages = {json.dumps(list(pages))}, and try again.")
    else:
        routes = [load_route(context, [str(root / page)]) for page in pages]
    return pages, any(route.local and route.package for route in routes)


def _workflow(before: str | None, action: str | None, has_package: bool) -> str:
    """Of a workflow that is there, only what stands in for the action is changed."""
    example = files("firstrun").joinpath("examples/workflows/pull-request.yml").read_text("utf-8")
    start = example.index(f"      - uses: {EXAMPLE_ACTION}")
    step = example[start:] if has_package else re.sub(r" +local: \.\n", "", example[start:])
    workflow = example[:start] + STAND_IN if before is None else before
    return workflow.replace(STAND_IN, step).replace(EXAMPLE_ACTION, action) if action else workflow


def _lacks_action(workflow: str) -> bool:
    return STAND_IN in workflow or EXAMPLE_ACTION in workflow


def _own_address(context: Context) -> str | None:
    """The GitHub repository that this FirstRun, or the clone that it was installed from, came from, at that commit."""
    origin = json.loads(distribution("firstrun").read_text("direct_url.json") or "{}")
    url, commit = origin.get("url", ""), origin.get("vcs_info", {}).get("commit_id")
    if url.startswith("file:"):
        clone = Git(Path(unquote(urlsplit(url).path)), context.environ)
        # A wheel, or an unpacked copy inside another repository, is no clone.
        if clone.maybe("rev-parse", "--show-prefix") != "":
            return None
        url = clone.maybe("config", "remote.origin.url")
        # The clone's own commits are not on GitHub.
        commit = clone.maybe("merge-base", commit or "HEAD", "origin/HEAD")
    return f"{name}@{commit}" if (name := github_name(url)) and commit else None
