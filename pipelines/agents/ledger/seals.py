"""A session's sealed copy: masked lines in segments, each chained to the one before."""

import gzip
import hashlib
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from filelock import FileLock

from models.errors import DamagedRecord
from models.ledger import Seal, Sealed, Segment
from pipelines import evidence
from pipelines.agents import reading
from pipelines.agents.lines import MB, check_limits, open_transcript, whole_lines
from pipelines.agents.secrets import masked
from pipelines.masking import MASK

SEAL, SEGMENT_BYTES = "seal.json", 8 * MB


def seal(parent: Path, path: Path, source: str, secrets: Sequence[str]) -> Sealed:
    """Add what is new in the file. One that was rewritten gets a copy of its own, so no record is lost."""
    status = path.stat()
    stamp = f"{status.st_size} {status.st_mtime_ns}"
    with open_transcript(path) as file:
        session = reading.identify(whole_lines(file), source)
        name = session.id or path.stem
        stem = f"{session.vendor}-{re.sub(r'[^A-Za-z0-9_-]', '_', name)[:120]}"
        for n in count(1):
            folder = parent / (stem if n == 1 else f"{stem}.{n}")
            if (saved := _saved(folder)) and (saved.source, saved.stamp) == (source, stamp):
                return Sealed(id=folder.name, source=source, new_lines=0)
            check_limits(file, source)
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with FileLock(folder / ".lock"):
                # Another ingest may have held the lock.
                old = _saved(folder) or Seal(vendor=session.vendor, session=name, source=source)
                lines = whole_lines(file)
                # The sealed lines come first, so that the file's first new line is not taken.
                if all(_is_same(kept, line) for kept, line in zip(sealed_lines(folder, old), lines, strict=False)):
                    new = _extended(folder, old, lines, secrets)
                    if new.lines > old.lines:
                        evidence.save(folder / SEAL, new.model_copy(update={"source": source, "stamp": stamp}))
                    break
    return Sealed(id=folder.name, source=source, new_lines=new.lines - old.lines)


def sealed_lines(folder: Path, record: Seal) -> Iterator[bytes]:
    """Each segment is checked against the chain before its lines are given."""
    previous = _origin(record)
    for n, segment in enumerate(record.segments, 1):
        path = _segment_file(folder, n)
        try:
            data = gzip.decompress(path.read_bytes())
        except (OSError, EOFError, zlib.error):
            data = b""
        if _digest(previous, segment.sealed_at, data) != segment.digest or data.count(b"\n") != segment.lines:
            raise DamagedRecord(f"{path} does not match its seal; restore it from a backup or delete its folder.")
        yield from data.split(b"\n")[:-1]
        previous = segment.digest


def _saved(folder: Path) -> Seal | None:
    return evidence.load(folder / SEAL, Seal) if (folder / SEAL).exists() else None


def _is_same(kept: bytes, line: bytes) -> bool:
    """What was masked is not compared, as the keys in the settings may have changed since."""
    first, mask, rest = kept.partition(MASK.encode())
    return line.startswith(first) and line.endswith(rest.rpartition(mask)[2]) if mask else kept == line


def _extended(folder: Path, record: Seal, lines: Iterable[bytes], secrets: Sequence[str]) -> Seal:
    segments = list(record.segments)
    for chunk in _chunks(lines):
        data, now = masked(chunk, secrets), datetime.now(UTC)
        digest = _digest(segments[-1].digest if segments else _origin(record), now, data)
        segments.append(Segment(lines=data.count(b"\n"), sealed_at=now, digest=digest))
        evidence.write(_segment_file(folder, len(segments)), gzip.compress(data, 1))
    return record.model_copy(update={"segments": tuple(segments)})


def _chunks(lines: Iterable[bytes]) -> Iterator[bytes]:
    chunk = bytearray()
    for line in lines:
        chunk += line + b"\n"
        if len(chunk) >= SEGMENT_BYTES:
            yield bytes(chunk)
            chunk.clear()
    if chunk:
        yield bytes(chunk)


def _segment_file(folder: Path, n: int) -> Path:
    return folder / f"{n:06}.jsonl.gz"


def _origin(record: Seal) -> str:
    return f"{record.vendor} {record.session}"


def _digest(previous: str, at: datetime, data: bytes) -> str:
    return hashlib.sha256(f"{previous}\n{at.isoformat()}\n".encode() + data).hexdigest()
