"""Evidence folders: a folder a job, each file written whole or not at all."""

import json
import os
import secrets
from datetime import UTC, datetime
from pathlib import Path
from typing import TypeVar

from models.base import Stored
from models.errors import BadInput, DamagedRecord, NotFound

S = TypeVar("S", bound=Stored)


def new_id() -> str:
    """An id that sorts by time."""
    return f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(3)}"


def write(path: Path, content: str | bytes) -> None:
    if path.is_dir():
        raise BadInput(f"{path} is a folder; name a file.")
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}")
    try:
        with draft.open("wb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def save(path: Path, record: Stored) -> None:
    write(path, record.model_dump_json(indent=1) + "\n")


def load(path: Path, kind: type[S]) -> S:
    try:
        fields = json.loads(path.read_bytes())
        if fields["format"] > kind.model_fields["format"].default:
            raise BadInput(f"{path} was written by a newer FirstRun; upgrade to read it.")
        return kind.model_validate(fields)
    except FileNotFoundError:
        raise NotFound(f"{path} does not exist.") from None
    except (ValueError, KeyError, TypeError) as error:
        raise DamagedRecord(f"{path} is damaged; restore it from a backup or delete its folder.") from error


def folders(parent: Path) -> list[Path]:
    """The evidence folders under `parent`, oldest first."""
    return sorted(path for path in parent.glob("[!.]*") if path.is_dir())


def find(parent: Path, name: str) -> Path:
    """The folder that `name` picks: an id, a unique prefix of one, its random ending, or `last`."""
    noun, every = parent.name.removesuffix("s"), folders(parent)
    if name == "last" and every:
        # Ids tell only the second, so ties go to the folder that was written last.
        second = every[-1].name.rpartition("-")[0]
        return max((path for path in every if path.name.startswith(second)), key=lambda path: path.stat().st_mtime_ns)
    matches = [path for path in every if name and (path.name.startswith(name) or path.name.endswith(f"-{name}"))]
    if not matches:
        raise NotFound(f"No {noun} matches {name!r} in {parent}.")
    if len(matches) > 1:
        raise BadInput(f"{len(matches)} {parent.name} start with {name!r}; type more of the id.")
    return matches[0]
