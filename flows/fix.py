"""Write a run's proven patch into the user's own files."""

from pathlib import Path

from models.context import Context
from models.errors import BadInput
from pipelines import evidence
from pipelines.quickstart import patch, run_folder


def apply_fix(context: Context, run: str) -> list[Path]:
    """The files that were changed. Either all of them are, or none."""
    folder = run_folder.find(context, run)
    route, fixed = folder.proven_fix()
    if route.root is None or not route.local:
        raise BadInput(f"The page was fetched; in a clone of its repository, run `git apply {folder.path}/patch.diff`.")
    changes = {}
    for before, after in zip(route.sources, fixed.sources, strict=True):
        path, wanted = patch.place(route.root, before), after.text.encode(after.encoding)
        now = path.read_bytes() if path.is_file() else None
        if now not in (before.text.encode(before.encoding), wanted):
            raise BadInput(f"{path} has changed since the run, so the proof no longer holds; run the page again.")
        if now != wanted:
            changes[path] = wanted
    for path, content in changes.items():
        mode = path.stat().st_mode
        evidence.write(path, content)
        path.chmod(mode)
    return list(changes)
