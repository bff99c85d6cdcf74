"""What a package registry says about a package: its latest README, its releases and its links."""

import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from models.context import Context
from models.errors import BadInput, NoVerdict
from models.radar import PackageFacts
from models.route import Source
from pipelines.pages.origin import Origin
from pipelines.pages.registries import npm, pypi

NAME = re.compile(r"pypi:[A-Za-z\d]([\w.-]*[A-Za-z\d])?|npm:(@[\w.-]+/)?\w[\w.-]*", re.ASCII)


def readme(context: Context, target: str) -> Origin:
    target = _spelt(target)
    registry, _, name = target.partition(":")
    with _readable(target):
        text, form = (pypi.readme if registry == "pypi" else npm.readme)(context, name)
    if not text.strip() or text.strip() == "UNKNOWN":
        raise NoVerdict(f"The latest release of {target} has no README.")
    return Origin(target, Source(path=f"README.{form}", text=text), form, url=target, package=target)


def facts(context: Context, target: str) -> PackageFacts:
    registry, _, name = _spelt(target).partition(":")
    with _readable(target):
        return (pypi.facts if registry == "pypi" else npm.facts)(context, name)


def _spelt(target: str) -> str:
    registry, _, name = target.partition(":")
    target = f"{registry.lower()}:{name.strip()}"
    if not NAME.fullmatch(target):
        raise BadInput(f"{target!r} is not a package's name; write it as pypi:NAME or npm:NAME.")
    return target


@contextmanager
def _readable(target: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, KeyError, TypeError, EOFError, zlib.error, tarfile.TarError, zipfile.BadZipFile):
        raise NoVerdict(f"The registry's answer for {target} cannot be read.") from None
