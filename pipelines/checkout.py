"""The repository that a command was started in."""

from collections.abc import Mapping
from pathlib import Path

from models.errors import BadInput, NotFound
from pipelines.git import Git


def checkout(folder: Path, environ: Mapping[str, str]) -> Git:
    if not folder.is_dir():
        raise NotFound(f"{folder} is not a folder.")
    top = Git(folder, environ).maybe("rev-parse", "--show-toplevel")
    if not top:
        raise BadInput(f"{folder.absolute()} is not in a git repository; go to one, or run `git init`.")
    return Git(Path(top), environ)
