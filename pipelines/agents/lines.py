"""A transcript's bytes as whole lines."""

import codecs
import io
from collections.abc import Iterator
from pathlib import Path
from typing import IO

import orjson

from models.errors import BadInput, NotFound, OverLimit

MAX_FILE_MB = 2048
MAX_LINE_MB = 64
MAX_LINES = 5_000_000
MB = 1 << 20


def open_transcript(path: Path) -> IO[bytes]:
    if not path.exists():
        raise NotFound(f"{path} does not exist.")
    if not path.is_file():
        raise BadInput(f"{path} is not a file; name one transcript.")
    if path.stat().st_size > MAX_FILE_MB * MB:
        raise OverLimit(f"{path} is over the limit of {MAX_FILE_MB:,} MB for a transcript.")
    file = path.open("rb")
    if not file.peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return file
    from pipelines.text import decode

    with file:
        return io.BytesIO(decode(file.read()).encode())


def check_limits(file: IO[bytes], name: str) -> None:
    """Count before anything is parsed or stored, which would take many times as long. It rewinds the file."""
    file.seek(0)
    lines = unended = 0
    while chunk := file.read(MB):
        end = chunk.find(b"\n")
        if unended + (len(chunk) if end < 0 else end) > MAX_LINE_MB * MB:
            raise OverLimit(f"Line {lines + 1:,} of {name} is over the limit of {MAX_LINE_MB} MB for a line.")
        lines += chunk.count(b"\n")
        unended = unended + len(chunk) if end < 0 else len(chunk) - chunk.rfind(b"\n") - 1
        if lines + bool(unended) > MAX_LINES:
            raise OverLimit(f"{name} is over the limit of {MAX_LINES:,} lines for a transcript.")
    file.seek(0)


def whole_lines(file: IO[bytes]) -> Iterator[bytes]:
    """Each line without its ending. A last line that is still being written is left for next time."""
    # The bound is for those who look at a file's first lines before they check its limits.
    for line in iter(lambda: file.readline(MAX_LINE_MB * MB + 1), b""):
        bare = line.removeprefix(codecs.BOM_UTF8).rstrip(b"\r\n")
        if line.endswith(b"\n") or record_of(bare) is not None:
            yield bare


def record_of(line: bytes | str) -> dict[str, object] | None:
    try:
        value = orjson.loads(line)
    except orjson.JSONDecodeError:
        value = _mended(line)
    return value if isinstance(value, dict) else None


def _mended(line: bytes | str) -> object:
    """Agents cut output in the middle of a character, and orjson refuses the half that is left."""
    import json

    try:
        value = json.loads(line.decode(errors="replace") if isinstance(line, bytes) else line)
        return orjson.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace"))
    except (ValueError, RecursionError):
        return None
