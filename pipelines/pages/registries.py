"""What a package registry says about a package: its latest README, its releases and its links."""

import email
import io
import json
import re
import shutil
import ssl
import subprocess
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import date
from email import policy
from email.message import Message
from typing import Any
from urllib.parse import quote

import pypi_simple
import requests
from packaging.version import InvalidVersion, Version

from models.context import Context
from models.errors import BadInput, NoVerdict, Unreachable
from models.radar import PackageFacts
from models.route import PageFormat, Source
from pipelines.pages import limits, remote
from pipelines.pages.origin import Origin, format_of
from pipelines.sandbox.addresses import fetch
from pipelines.sandbox.network import indexes
from pipelines.text import decode

NAME = re.compile(r"pypi:[A-Za-z\d]([\w.-]*[A-Za-z\d])?|npm:(@[\w.-]+/)?\w[\w.-]*", re.ASCII)
DOWNLOAD_BYTES = 100 * 2**20
TIMEOUT = 30
OWN_LINKS = ("home|web", "doc", "source|repo|code|github")
"""The labels of the links that lead to a package's own sites, best first."""


def readme(context: Context, target: str) -> Origin:
    target = _spelt(target)
    registry, _, name = target.partition(":")
    with _readable(target):
        text, form = (_pypi_readme if registry == "pypi" else _npm_readme)(context, name)
    if not text.strip() or text.strip() == "UNKNOWN":
        raise NoVerdict(f"The latest release of {target} has no README.")
    return Origin(target, Source(path=f"README.{form}", text=text), form, url=target, package=target)


def facts(context: Context, target: str) -> PackageFacts:
    registry, _, name = _spelt(target).partition(":")
    with _readable(target):
        return (_pypi_facts if registry == "pypi" else _npm_facts)(context, name)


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


def _pypi(context: Context, name: str) -> tuple[list[pypi_simple.DistributionPackage], Message]:
    """Every release's files, and the latest one's metadata."""
    index = next(iter(indexes.read(context.environ).pip), pypi_simple.PYPI_SIMPLE_ENDPOINT)
    try:
        with pypi_simple.PyPISimple(index) as client:
            # requests would trust only its own bundle, and not a company's authority that the system knows.
            client.s.verify = ssl.get_default_verify_paths().cafile or True
            files = [each for each in client.get_project_page(name, timeout=TIMEOUT).packages if each.version]
            if not files:
                raise NoVerdict(f"pypi:{name} has no release.")
            metadata = _metadata(client, max(files, key=_preference))
    except pypi_simple.NoSuchProjectError:
        raise NoVerdict(f"The package index has no package named {name}.") from None
    except (requests.RequestException, pypi_simple.UnsupportedContentTypeError) as error:
        raise Unreachable(f"Cannot ask the package index about {name} ({type(error).__name__}).") from None
    return files, email.message_from_string(metadata, policy=policy.compat32)


def _pypi_readme(context: Context, name: str) -> tuple[str, PageFormat]:
    _, message = _pypi(context, name)
    text = str(message.get_payload()) or re.sub(r"\n {7}[ |]", "\n", message.get("Description", ""))
    return text, "md" if "markdown" in message.get("Description-Content-Type", "") or "```" in text else "rst"


def _pypi_facts(context: Context, name: str) -> PackageFacts:
    files, message = _pypi(context, name)
    labelled = [f"home, {message.get('Home-page', '')}", *map(str, message.get_all("Project-URL", []))]
    links = [link.partition(",")[2] for label in OWN_LINKS for link in labelled if re.match(label, link, re.I)]
    days = [file.upload_time.date() for file in files if file.upload_time]
    return _facts(len({file.version for file in files}), days, links)


def _facts(releases: int, days: list[date], links: Iterable[object]) -> PackageFacts:
    web = (found[0] for link in links if (found := re.search(r"https?://[^\s'\"#]+", str(link))))
    first, latest = min(days, default=None), max(days, default=None)
    return PackageFacts(releases=releases, first=first, latest=latest, links=tuple(dict.fromkeys(web)))


def _preference(file: pypi_simple.DistributionPackage) -> tuple[bool, bool, Version, bool]:
    try:
        version = Version(file.version or "")
    except InvalidVersion:
        version = Version("0.dev0")
    return not file.is_yanked, not version.is_prerelease, version, file.package_type == "wheel"


def _metadata(client: pypi_simple.PyPISimple, file: pypi_simple.DistributionPackage) -> str:
    if file.has_metadata:
        with suppress(pypi_simple.NoMetadataError):
            return client.get_package_metadata(file, verify=False, timeout=TIMEOUT)
    return _from_archive(file.url, re.compile(r"[^/]+(\.dist-info/METADATA|/PKG-INFO)").fullmatch)


def _npm(context: Context, name: str) -> Any:
    address = f"{_npm_registry(context).rstrip('/')}/{quote(name, safe='@')}"
    reply = fetch(address, named=True, max_bytes=DOWNLOAD_BYTES)
    if reply.status == 404:
        raise NoVerdict(f"The npm registry has no package named {name}.")
    remote.check_status(reply.status, f"npm:{name}")
    return json.loads(reply.body)


def _npm_facts(context: Context, name: str) -> PackageFacts:
    package = _npm(context, name)
    versions, times = package["versions"], dict(package.get("time") or {})
    latest = dict(versions[package["dist-tags"]["latest"]])
    days = [date.fromisoformat(times[version][:10]) for version in versions if version in times]
    return _facts(len(versions), days, (latest.get("homepage"), latest.get("repository")))


def _npm_readme(context: Context, name: str) -> tuple[str, PageFormat]:
    package = _npm(context, name)
    # The registry's own copy is cut short, and is that of whichever release was published last.
    tarball = package["versions"][package["dist-tags"]["latest"]]["dist"]["tarball"]
    text = _from_archive(tarball, re.compile(r"(?i)[^/]+/readme(\.md|\.markdown)?").fullmatch)
    return text, format_of("README.md", text)


def _npm_registry(context: Context) -> str:
    if configured := indexes.read(context.environ).npm:
        return configured[0]
    if npm := shutil.which("npm", path=context.environ.get("PATH")):
        asked = [npm, "config", "get", "registry"]
        done = subprocess.run(asked, env=context.environ, cwd="/", capture_output=True, text=True, check=False)
        if done.stdout.startswith("http"):
            return done.stdout.strip()
    raise BadInput("npm:NAME needs a registry's address; install npm, or set NPM_CONFIG_REGISTRY.")


def _from_archive(url: str, wanted: Callable[[str], object]) -> str:
    """One file of a release, read in memory. Nothing is unpacked or run."""
    reply = fetch(url, named=True, max_bytes=DOWNLOAD_BYTES)
    remote.check_status(reply.status, "The release's archive")
    data = io.BytesIO(reply.body)
    if reply.body.startswith(b"PK"):
        with zipfile.ZipFile(data) as archive:
            for name in filter(wanted, archive.namelist()):
                return decode(archive.open(name).read(limits.PAGE_BYTES + 1))
        return ""
    with tarfile.open(fileobj=data) as tar:
        for member in tar:
            if member.isfile() and wanted(member.name) and (file := tar.extractfile(member)):
                return decode(file.read(limits.PAGE_BYTES + 1))
    return ""
