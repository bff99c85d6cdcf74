"""Lists of repositories to audit."""

import re
from pathlib import Path

from models.audit import AuditOptions
from models.errors import BadInput
from pipelines import sheets
from pipelines.audit.preferences import NO, YES

COLUMNS = {"repo": ("repository", "repos", "url"), "docs_repo": ("docs",), "team": ("team_map",), "exclude": ()}


def typed(text: str) -> list[tuple[str, AuditOptions]]:
    return [(repo, AuditOptions()) for repo in dict.fromkeys(filter(None, map(str.strip, text.split(","))))]


def read(path: Path) -> list[tuple[str, AuditOptions]]:
    wanted = []
    for line in sheets.read(path, COLUMNS):
        number, cells = line.number, line.cells
        team = cells.get("team", "").lower() or "true"
        if team not in YES + NO:
            raise BadInput(f"{path}:{number} has {team!r} for team; write yes or no.")
        docs, exclude = cells.get("docs_repo"), tuple(cells.get("exclude", "").split())
        options = AuditOptions(docs_repo=_beside(path, docs) if docs else None, team=team in YES, exclude=exclude)
        if cells["repo"]:
            wanted.append((_beside(path, cells["repo"]), options))
    return list(dict.fromkeys(wanted))


def shown(repo: str) -> str:
    return re.sub(r"(?<=://)[^/]*@", "", repo)


def _beside(path: Path, repo: str) -> str:
    """A folder is counted from the list's own, since a scheduled flow starts anywhere."""
    return str(path.parent / repo) if len(repo) < 256 and (path.parent / repo).is_dir() else repo
