"""The registry that npm is set up to use."""

import json
import shutil
import subprocess
from datetime import date
from typing import Any
from urllib.parse import quote

from models.context import Context
from models.errors import BadInput, NoVerdict
from models.radar import PackageFacts
from models.route import PageFormat
from pipelines.pages.registries import releases
from pipelines.pages.remote import check_status
from pipelines.sandbox.addresses import fetch
from pipelines.sandbox.network import indexes


def readme(context: Context, name: str) -> tuple[str, PageFormat]:
    package = _package(context, name)
    # The registry's own copy is cut short, and is that of whichever release was published last.
    tarball = package["versions"][package["dist-tags"]["latest"]]["dist"]["tarball"]
    text = releases.file_in(tarball, r"(?i)[^/]+/readme(\.md|\.markdown)?")
    return text, "md"


def facts(context: Context, name: str) -> PackageFacts:
    package = _package(context, name)
    versions, times = package["versions"], dict(package.get("time") or {})
    latest = dict(versions[package["dist-tags"]["latest"]])
    days = [date.fromisoformat(times[version][:10]) for version in versions if version in times]
    return releases.summary(len(versions), days, (latest.get("homepage"), latest.get("repository")))


def _package(context: Context, name: str) -> Any:
    address = f"{_address(context).rstrip('/')}/{quote(name, safe='@')}"
    reply = fetch(address, named=True, max_bytes=releases.DOWNLOAD_BYTES)
    if reply.status == 404:
        raise NoVerdict(f"The npm registry has no package named {name}.")
    check_status(reply.status, f"npm:{name}")
    return json.loads(reply.body)


def _address(context: Context) -> str:
    if configured := indexes.read(context.environ).npm:
        return configured[0]
    if npm := shutil.which("npm", path=context.environ.get("PATH")):
        asked = [npm, "config", "get", "registry"]
        done = subprocess.run(asked, env=context.environ, cwd="/", capture_output=True, text=True, check=False)
        if done.stdout.startswith("http"):
            return done.stdout.strip()
    raise BadInput("npm:NAME needs a registry's address; install npm, or set NPM_CONFIG_REGISTRY.")
