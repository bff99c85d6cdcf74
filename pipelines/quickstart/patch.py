"""The difference between two routes as a patch, made and applied by git, as a maintainer's would be."""

import tempfile
from collections.abc import Mapping
from pathlib import Path

from models.errors import BadInput
from models.route import Route, Source
from pipelines.git import Git

# A maintainer's own settings must not rewrite line ends on the way.
NO_SETTINGS = {"GIT_CONFIG_GLOBAL": "/dev/null", "GIT_CONFIG_NOSYSTEM": "1"}


def between(original: Route, patched: Route, environ: Mapping[str, str]) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        _write(original, Path(folder, "a"))
        _write(patched, Path(folder, "b"))
        return _git(folder, environ).attempt("diff", "--no-index", "--no-prefix", "--binary", "a", "b").stdout


def applied(route: Route, patch: bytes, environ: Mapping[str, str]) -> Route:
    if not patch:
        return route
    with tempfile.TemporaryDirectory() as folder:
        _write(route, Path(folder))
        _git(folder, environ).run("apply", "--whitespace=nowarn", stdin=patch)
        texts = [place(Path(folder), source).read_bytes().decode(source.encoding) for source in route.sources]
    sources = (source.model_copy(update={"text": text}) for source, text in zip(route.sources, texts, strict=True))
    return route.model_copy(update={"sources": tuple(sources)})


def place(root: Path, source: Source) -> Path:
    path = (root / source.path).resolve()
    if not path.is_relative_to(root.resolve()):
        raise BadInput(f"{source.path} is outside the page's folder, so it cannot be patched.")
    return path


def _write(route: Route, root: Path) -> None:
    for source in route.sources:
        path = place(root, source)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(source.text.encode(source.encoding))


def _git(folder: str, environ: Mapping[str, str]) -> Git:
    return Git(Path(folder), {**environ, **NO_SETTINGS, "GIT_CEILING_DIRECTORIES": str(Path(folder).parent)})
