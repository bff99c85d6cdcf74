"""What one audit worked out from git objects, kept for the next. Objects never change, so no entry goes stale."""

import hashlib
import marshal
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")


class Memo:
    """Values are plain: strings, numbers and tuples of them. An entry that an audit does not use is dropped."""

    def __init__(self, file: Path) -> None:
        self._file, self._stamp = file, _stamp()
        self._earlier: dict[str, Any] = {}
        self._used: dict[str, Any] = {}
        with suppress(OSError):
            saved = memoryview(file.read_bytes())
            if saved[:20] == self._stamp + zlib.crc32(saved[20:]).to_bytes(4):
                self._earlier = marshal.loads(saved[20:])

    def __contains__(self, key: str) -> bool:
        return key in self._used or key in self._earlier

    def get(self, key: str, work_out: Callable[[], T]) -> T:
        if key not in self._used:
            self._used[key] = self._earlier[key] if key in self._earlier else work_out()
        value: T = self._used[key]
        return value

    def known(self, key: str) -> Any:
        return self.get(key, lambda: None) if key in self else None

    def put(self, key: str, value: object) -> None:
        self._used[key] = value

    def save(self) -> None:
        data = marshal.dumps(self._used)
        with suppress(OSError):  # a cache that cannot be written only costs time
            self._file.parent.mkdir(parents=True, exist_ok=True)
            # Not synced or renamed into place: the checksum tells a torn file.
            self._file.write_bytes(self._stamp + zlib.crc32(data).to_bytes(4) + data)


def _stamp() -> bytes:
    """Changes with the code and the tables that the entries came from."""
    here = Path(__file__).parent
    files = sorted([*here.glob("*.py"), *here.glob("data/*")])
    return hashlib.sha256(sys.version.encode() + b"".join(file.read_bytes() for file in files)).digest()[:16]
