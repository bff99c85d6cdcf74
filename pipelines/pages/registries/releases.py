"""What is read alike from the releases in every registry."""

import io
import re
import tarfile
import zipfile
from collections.abc import Iterable
from datetime import date
from typing import IO

from models.radar import PackageFacts
from pipelines.pages import limits
from pipelines.pages.remote import check_status
from pipelines.sandbox.addresses import fetch
from pipelines.text import decode

DOWNLOAD_BYTES = 100 * 2**20


def summary(releases: int, days: list[date], links: Iterable[object]) -> PackageFacts:
    web = (found[0] for link in links if (found := re.search(r"https?://[^\s'\"#]+", str(link))))
    first, latest = min(days, default=None), max(days, default=None)
    return PackageFacts(releases=releases, first=first, latest=latest, links=tuple(dict.fromkeys(web)))


def file_in(url: str, wanted: str) -> str:
    """The file of a release's archive whose name matches `wanted`, read in memory. Nothing is unpacked or run."""
    reply = fetch(url, named=True, max_bytes=DOWNLOAD_BYTES)
    check_status(reply.status, "The release's archive")
    data = io.BytesIO(reply.body)
    if reply.body.startswith(b"PK"):
        with zipfile.ZipFile(data) as archive:
            for name in archive.namelist():
                if re.fullmatch(wanted, name):
                    return _text(archive.open(name), name)
        return ""
    with tarfile.open(fileobj=data) as tar:
        for member in tar:
            if member.isfile() and re.fullmatch(wanted, member.name) and (file := tar.extractfile(member)):
                return _text(file, member.name)
    return ""


def _text(file: IO[bytes], name: str) -> str:
    data = file.read(limits.PAGE_BYTES + 1)
    limits.check(len(data), limits.PAGE_BYTES, "bytes", name)
    return decode(data)
