"""Set a repository up for FirstRun: its settings and its workflow."""

import json
import re
from dataclasses import dataclass
from importlib.metadata import distribution
from importlib.resources import files
from pathlib import Path

import tomlkit

from models.context import Context
from models.errors import BadInput
from pipelines import evidence
from pipelines.git import Git
from pipelines.pages.load import load_route
from pipelines.quickstart.discovery import quickstarts
from pipelines.quickstart.upstream import github_name

UNKNOWN_ACTION = "OWNER/firstrun@main"
SETTINGS, WORKFLOW = "firstrun.toml", ".github/workflows/firstrun.yml"


@dataclass(frozen=True)
class Adopted:
    pages: dict[str, int]
    written: list[str]
    kept: list[str]
    """Files that were there already, and were left alone."""
    action: str


def adopt(context: Context, folder: Path, action: str | None) -> Adopted:
    action = action or _own_address()
    if not re.fullmatch(r"[\w.-]+/[\w./-]+@[\w./-]+", action):
        raise BadInput(f"--action takes OWNER/REPOSITORY@REVISION, not {action!r}.")
    if not (top := Git(folder, context.environ).maybe("rev-parse", "--show-toplevel")):
        raise BadInput(f"{folder} is not in a git repository; run `git init` first.")
    root = Path(top)
    if not (pages := dict(quickstarts(context, root))):
        raise BadInput(f"No README, quickstart or tutorial in {root} has steps to run; list `pages` in {SETTINGS}.")
    workflow = (
        files("firstrun").joinpath("examples/workflows/pull-request.yml").read_text().replace(UNKNOWN_ACTION, action)
    )
    if load_route(context, [str(root / next(iter(pages)))]).package is None:
        workflow = re.sub(r" +local: \.\n", "", workflow)
    wanted = {SETTINGS: tomlkit.dumps({"pages": list(pages)}), WORKFLOW: workflow}
    kept = [name for name in wanted if (root / name).exists()]
    if (root / "pyproject.toml").is_file() and b"[tool.firstrun" in (root / "pyproject.toml").read_bytes():
        del wanted[SETTINGS]
        kept.append("pyproject.toml")
    written = [name for name in wanted if name not in kept]
    for name in written:
        evidence.write(root / name, wanted[name])
    return Adopted(pages, written, kept, action)


def _own_address() -> str:
    """The action is the repository that this FirstRun was installed from, at the same commit."""
    origin = json.loads(distribution("firstrun").read_text("direct_url.json") or "{}")
    name = github_name(origin.get("url"))
    return f"{name}@{origin['vcs_info']['commit_id']}" if name and "vcs_info" in origin else UNKNOWN_ACTION
