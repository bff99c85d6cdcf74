"""The packages in a checkout, and a copy of it for a container."""

import json
import os
import tarfile
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import yaml

from models.errors import BadInput, NotFound, OverLimit
from pipelines.git import Git
from pipelines.text import decode

MAX_BYTES = 2 * 2**30
# Besides what git ignores. The first two can hold keys, and the rest are made again in the container.
LEFT_OUT = {".git", ".env", ".venv", "node_modules", "__pycache__"}


@dataclass(frozen=True)
class Checkout:
    root: Path
    """What is copied: the repository, because a build may read its version or a sibling from there."""
    python: tuple[Path, ...]
    npm: tuple[Path, ...]
    npm_root: Path
    """Where dependencies are installed: the workspace, if the package is in one."""


def read(path: Path) -> Checkout:
    path = path.expanduser().resolve()
    if not path.is_dir():
        raise NotFound(f"--local {path} is not a folder.")
    root = next((folder for folder in (path, *path.parents) if (folder / ".git").exists()), path)
    python, npm = tuple(_python(path)), tuple(_npm(path))
    if not python and not npm:
        raise BadInput(f"--local {path} holds no package; it needs a pyproject.toml, setup.py or package.json.")
    above = (folder for folder in path.parents if folder.is_relative_to(root))
    npm_root = next((folder for folder in above if npm and path in _npm(folder)), path)
    return Checkout(root, python, npm, npm_root)


def _manifest(file: Path) -> dict[str, Any]:
    if not file.is_file():
        return {}
    try:
        load: Any = {".toml": tomllib.loads, ".json": json.loads}.get(file.suffix, yaml.safe_load)
        return dict(load(decode(file.read_bytes())) or {})
    except (ValueError, TypeError, yaml.YAMLError) as error:
        raise BadInput(f"{file} cannot be read: {' '.join(str(error).split())}.") from None


def _members(root: Path, patterns: list[str]) -> list[Path]:
    def matching(wanted: Iterator[str]) -> set[Path]:
        inside = (Path(pattern) for pattern in wanted if not pattern.startswith("/"))
        found = (path.resolve() for pattern in inside if pattern.parts for path in root.glob(str(pattern)))
        return {path for path in found if path.is_relative_to(root) and "node_modules" not in path.parts}

    included = matching(pattern for pattern in patterns if not pattern.startswith("!"))
    return [root, *sorted(included - matching(pattern[1:] for pattern in patterns if pattern.startswith("!")) - {root})]


def _python(path: Path) -> Iterator[Path]:
    workspace = _manifest(path / "pyproject.toml").get("tool", {}).get("uv", {}).get("workspace", {})
    for folder in _members(path, [*workspace.get("members", ()), *(f"!{x}" for x in workspace.get("exclude", ()))]):
        project = _manifest(folder / "pyproject.toml")
        # The root of a workspace is often only a list of its members.
        virtual = project.get("tool", {}).get("uv", {}).get("package") is False or (workspace and folder == path)
        if "build-system" in project or (folder / "setup.py").is_file() or ("project" in project and not virtual):
            yield folder


def _npm(path: Path) -> Iterator[Path]:
    listed = _manifest(path / "package.json").get("workspaces") or _manifest(path / "pnpm-workspace.yaml")
    for folder in _members(path, listed.get("packages", []) if isinstance(listed, dict) else listed):
        package = _manifest(folder / "package.json")
        if package.get("name") and package.get("version") and not package.get("private"):
            yield folder


def pack(root: Path, into: IO[bytes], environ: Mapping[str, str]) -> None:
    """Write the files that git does not ignore. A link stays a link, so nothing outside `root` is read."""
    total = 0
    with tarfile.open(fileobj=into, mode="w") as archive:
        for path in _files(root, environ):
            if (total := total + path.lstat().st_size) > MAX_BYTES:
                raise OverLimit(f"{root} holds more than {MAX_BYTES // 2**30} GB that .gitignore does not leave out.")
            archive.add(path, str("src" / path.relative_to(root)), recursive=False, filter=_as_root)
    into.seek(0)


def _as_root(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    entry.uid = entry.gid = 0
    return entry


def _files(root: Path, environ: Mapping[str, str]) -> Iterator[Path]:
    if (root / ".git").exists():
        listed = Git(root, environ).run("ls-files", "-z", "--cached", "--others", "--exclude-standard")
        paths = [root / os.fsdecode(name) for name in listed.split(b"\0") if name]
    else:
        paths = list(root.iterdir())
    while paths:
        path = paths.pop()
        if path.name not in LEFT_OUT and os.path.lexists(path):
            yield path
            # Git names a submodule by its folder.
            paths += path.iterdir() if path.is_dir() and not path.is_symlink() else ()
