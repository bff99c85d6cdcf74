"""Copy the lake to or from a folder or S3-compatible storage. A copy is what its manifest lists, written last."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import fsspec

from models.errors import BadInput, DamagedRecord, FirstRunError, NotFound, ServiceFailed
from warehouse import newest, store
from warehouse.query import query, verify

MANIFEST, FORMAT = "manifest.json", 1
FILE = re.compile(rf"{store.BATCHES}/([\w-]+)/(\w+)/[0-9a-f]+\.parquet", re.ASCII)


@dataclass(frozen=True)
class Copied:
    files: int
    bytes: int


def push(lake: Path, url: str, storage: Mapping[str, Any]) -> Copied:
    """Send what the copy lacks. It keeps what other lakes sent, and loses only batches that this one has merged."""
    with _opened(url, storage) as (remote, root), store.reading(lake) as batches:
        if not batches:
            raise NotFound("The lake is empty, so there is nothing to send; to fetch a copy, add --pull.")
        listed = _listed(remote, root) or set()
        ours = {path.relative_to(lake).as_posix(): path for paths in store.files(batches).values() for path in paths}
        missing = [ours[name] for name in sorted(ours.keys() - listed)]
        verify(missing)
        for path in missing:
            remote.put_file(str(path), f"{root}/{path.relative_to(lake).as_posix()}")
        # Read again, as another lake may have sent its batches meanwhile.
        listed, merged = _listed(remote, root) or set(), _merged(lake)
        gone = {name for name in listed - ours.keys() if name.split("/")[1] in merged}
        files = sorted((listed | ours.keys()) - gone)
        remote.pipe_file(
            f"{root}/{store.VIEWS}", newest.portable_views({name.split("/")[2] for name in files}).encode()
        )
        _write_manifest(remote, root, files)
        for batch in {name.split("/")[1] for name in gone}:
            remote.rm(f"{root}/{store.BATCHES}/{batch}", recursive=True)
        return Copied(len(missing), sum(path.stat().st_size for path in missing))


def pull(lake: Path, url: str, storage: Mapping[str, Any]) -> Copied:
    """Add the copy's batches that this lake has never had. Each arrives whole or not at all."""
    with _opened(url, storage) as (remote, root):
        if (listed := _listed(remote, root)) is None:
            raise NotFound(f"{url} has no {MANIFEST}; send a lake there first.")
        with store.reading(lake) as batches:
            had = {batch.name for batch in batches} | _merged(lake)
        wanted = [name for name in sorted(listed) if name.split("/")[1] not in had]
        size = 0
        for batch in dict.fromkeys(name.split("/")[1] for name in wanted):
            with store.staging(lake) as private:
                for name in (name for name in wanted if name.split("/")[1] == batch):
                    remote.get_file(f"{root}/{name}", str(fetched := private / Path(name).name))
                    if not store.intact(fetched):
                        raise DamagedRecord(f"{url}/{name} is damaged; delete {MANIFEST} there and send it again.")
                    size += fetched.stat().st_size
                    store.add(private / "batch", name.split("/")[2], fetched)
                store.publish(lake, private / "batch", batch)
        return Copied(len(wanted), size)


def _merged(lake: Path) -> set[str]:
    return {row["batch"] for row in query(lake, "FROM merges")}


@contextmanager
def _opened(url: str, storage: Mapping[str, Any]) -> Iterator[tuple[Any, str]]:
    if url.startswith("s3://"):
        remote, root = fsspec.filesystem("s3", use_listings_cache=False, **storage), url.removeprefix("s3://")
    elif "://" in url.removeprefix("file://") or not url:
        raise BadInput("Name a folder or an s3://BUCKET/PREFIX address.")
    else:
        remote = fsspec.filesystem("file", auto_mkdir=True)
        root = Path(url.removeprefix("file://")).expanduser().absolute().as_posix()
    try:
        yield remote, root.rstrip("/")
    except FirstRunError:
        raise
    except Exception as error:  # Each storage library has errors of its own.
        raise ServiceFailed(f"Could not sync with {url}: {error}") from error


def _listed(remote: Any, root: str) -> set[str] | None:
    try:
        manifest = json.loads(remote.cat_file(f"{root}/{MANIFEST}"))
        if manifest["format"] != FORMAT or not all(map(FILE.fullmatch, manifest["files"])):
            raise ValueError
    except FileNotFoundError:
        return None
    except (ValueError, KeyError, TypeError):
        raise BadInput(f"{root}/{MANIFEST} is not a lake's manifest that this FirstRun can read.") from None
    return set(manifest["files"])


def _write_manifest(remote: Any, root: str, files: list[str]) -> None:
    draft = f"{root}/.{MANIFEST}.{store.new_id()}"
    remote.pipe_file(draft, json.dumps({"format": FORMAT, "files": files}, indent=1).encode())
    remote.mv(draft, f"{root}/{MANIFEST}")
