"""Pages on this machine, and the repository around them."""

import os.path
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from models.errors import BadInput, NotFound
from models.route import Source
from pipelines.pages import includes, limits, manifests
from pipelines.pages.origin import FORMATS, Origin, format_of
from pipelines.text import encoding_of


def exists(name: str) -> bool:
    return os.path.exists(os.path.expanduser(name))  # noqa: PTH110, PTH111 (these never raise on an odd name)


def locate(name: str) -> Path:
    """The file, or the README of a folder, with its links followed."""
    if not name or not exists(name):
        raise NotFound(f"There is no file {name!r}; name a file, a URL, pypi:NAME or npm:NAME.")
    named = Path(name).expanduser()
    page = _readme(named) if named.is_dir() else named
    if not page.is_file():
        raise BadInput(f"{name} is not a regular file; save the page and name that file.")
    # A link that came with a repository or a folder is its author's choice of file, and not the user's.
    home = root_of([page.parent.resolve() / page.name])
    if page.is_symlink() and (named.is_dir() or (home / ".git").exists()) and not _may_read(page.resolve(), home):
        raise BadInput(f"{page} links to a file that is no part of the docs in {home}; name that file itself.")
    return page.resolve()


def _readme(folder: Path) -> Path:
    readmes = sorted(each for each in folder.iterdir() if each.stem.lower() == "readme" and each.is_file())
    if not readmes:
        raise NotFound(f"The folder {folder} has no README; name a page in it.")
    return min(readmes, key=lambda each: each.suffix.lower() not in FORMATS)


def root_of(paths: Sequence[Path]) -> Path:
    common = Path(os.path.commonpath([path.parent for path in paths]))
    return next((folder for folder in (common, *common.parents) if (folder / ".git").exists()), common)


def origin(path: Path, root: Path) -> Origin:
    """Paths are given from `root`, which lies above the page's own repository where a route spans several."""
    source, home = _source(path, root), root_of([path])
    if "\0" in source.text:
        raise BadInput(f"{path} is not text; FirstRun reads Markdown, MDX, reStructuredText, HTML and notebooks.")

    def neighbour(name: str) -> Source | None:
        with suppress(OSError, RuntimeError):
            if _may_read(found := (root / name).resolve(), home):
                return _source(found, root).model_copy(update={"path": name})
        return None

    form, package = format_of(path.name, source.text), manifests.package_of(path, home)
    return Origin(str(path), source, form, package=package, neighbour=neighbour)


def _may_read(file: Path, home: Path) -> bool:
    return (
        file.is_relative_to(home) and file.is_file() and not includes.PRIVATE.search(file.relative_to(home).as_posix())
    )


def _source(path: Path, root: Path) -> Source:
    limits.check(path.stat().st_size, limits.PAGE_BYTES, "bytes", str(path))
    data = path.read_bytes()
    encoding = encoding_of(data)
    return Source(path=path.relative_to(root).as_posix(), text=data.decode(encoding), encoding=encoding)
