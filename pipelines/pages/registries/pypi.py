"""The index that pip is set up to use."""

import email
import re
import ssl
from contextlib import suppress
from email import policy
from email.message import Message

import pypi_simple
import requests
from packaging.version import InvalidVersion, Version

from models.context import Context
from models.errors import NoVerdict, Unreachable
from models.radar import PackageFacts
from models.route import PageFormat
from pipelines.pages.origin import FENCE
from pipelines.pages.registries import releases
from pipelines.sandbox.network import indexes

TIMEOUT = 30
OWN_LINKS = ("home|web", "doc", "source|repo|code|github")
"""The labels of the links that lead to a package's own sites, best first."""


def readme(context: Context, name: str) -> tuple[str, PageFormat]:
    _, message = _project(context, name)
    text = str(message.get_payload()) or re.sub(r"\n {7}[ |]", "\n", message.get("Description", ""))
    return text, "md" if "markdown" in message.get("Description-Content-Type", "") or FENCE.search(text) else "rst"


def facts(context: Context, name: str) -> PackageFacts:
    files, message = _project(context, name)
    labelled = [f"home, {message.get('Home-page', '')}", *map(str, message.get_all("Project-URL", []))]
    links = [link.partition(",")[2] for label in OWN_LINKS for link in labelled if re.match(label, link, re.I)]
    days = [file.upload_time.date() for file in files if file.upload_time]
    return releases.summary(len({file.version for file in files}), days, links)


def _project(context: Context, name: str) -> tuple[list[pypi_simple.DistributionPackage], Message]:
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
    return releases.file_in(file.url, r"[^/]+(\.dist-info/METADATA|/PKG-INFO)")
