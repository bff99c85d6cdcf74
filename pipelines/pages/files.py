"""Pages on this machine, and the repository around them."""

import json
import os.path
import re
import tomllib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from models.errors import BadInput, NotFound
from models.route import Source
from pipelines.pages import includes, limits
from pipelines.pages.origin import FORMATS, Origin, format_of
from pipelines.text import decode, encoding_of


def exists(name: str) -> bool:
    return os.path.exists(os.path.expanduser(name))  # noqa: PTH110, PTH111 (these never raise on an odd name)


def locate(name: str) -> Path:
    """The file, or the README of a folder."""
    if not name or not exists(name):
        raise NotFound(f"There is no file {name!r}; name a file, a URL, pypi:NAME or npm:NAME.")
    path = Path(name).expanduser().resolve()
    if path.is_dir():
        readmes = sorted(each for each in path.iterdir() if each.stem.lower() == "readme" and each.is_file())
        if not readmes:
            raise NotFound(f"The folder {name} has no README; name a page in it.")
        return min(readmes, key=lambda each: each.suffix.lower() not in FORMATS)
    if not path.is_file():
        raise BadInput(f"{name} is not a regular file; save the page and name that file.")
    return path


def root_of(paths: Sequence[Path]) -> Path:
    common = Path(os.path.commonpath([path.parent for path in paths]))
    return next((folder for folder in (common, *common.parents) if (folder / ".git").exists()), common)


def origin(path: Path, root: Path) -> Origin:
    source = _source(path, root)
    if "\0" in source.text:
        raise BadInput(f"{path} is not text; FirstRun reads Markdown, MDX, reStructuredText, HTML and notebooks.")

    def neighbour(name: str) -> Source | None:
        with suppress(OSError, RuntimeError):
            found = (root / name).resolve()
            if (
                found.is_relative_to(root)
                and found.is_file()
                and not includes.PRIVATE.search(found.relative_to(root).as_posix())
            ):
                return _source(found, root).model_copy(update={"path": name})
        return None

    return Origin(
        str(path), source, format_of(path.name, source.text), package=_package(path, root), neighbour=neighbour
    )


def _source(path: Path, root: Path) -> Source:
    limits.check(path.stat().st_size, limits.PAGE_BYTES, "bytes", str(path))
    data = path.read_bytes()
    encoding = encoding_of(data)
    return Source(path=path.relative_to(root).as_posix(), text=data.decode(encoding), encoding=encoding)


def _package(page: Path, root: Path) -> str | None:
    """The package that the nearest manifest names."""
    for folder in page.parents:
        if not folder.is_relative_to(root):
            break
        with suppress(OSError, ValueError, KeyError, TypeError):
            manifest = tomllib.loads(decode((folder / "pyproject.toml").read_bytes()))
            return f"pypi:{(manifest.get('project') or manifest['tool']['poetry'])['name']}"
        for name in ("setup.cfg", "setup.py"):
            with suppress(OSError):
                if named := re.search(
                    r"""(?m)(?:^name *= *|\bname=["'])(\w[\w.-]*)""", decode((folder / name).read_bytes())
                ):
                    return f"pypi:{named[1]}"
        with suppress(OSError, ValueError, KeyError, AttributeError):
            manifest = json.loads(decode((folder / "package.json").read_bytes()))
            if not manifest.get("private"):
                return f"npm:{manifest['name']}"
    return None
