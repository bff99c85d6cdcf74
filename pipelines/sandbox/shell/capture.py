"""A command's output, bounded, and as a terminal would show it."""

import re

HEAD = 12_000
TAIL = 24_000
LEFT_OUT = "bytes left out"
TRACEBACK = b"Traceback (most recent call last):"
TRACEBACK_KEPT = 4_000

LINE_START = re.compile(r"\x1b\[[01]?G")
ESCAPE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\)|[ -/]*[0-~])")
CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]")


class Capture:
    """Keeps the head and the tail, and the first traceback between them, since that decides a verdict."""

    def __init__(self) -> None:
        self.size = 0
        self._head = b""
        self._tail = b""
        self._traceback = b""

    def add(self, data: bytes) -> None:
        self.size += len(data)
        room = HEAD - len(self._head)
        self._head += data[:room]
        tail = self._tail + data[room:]
        if not self._traceback and 0 <= (start := tail.find(TRACEBACK)) < len(tail) - TAIL:
            self._traceback = tail[start : min(start + TRACEBACK_KEPT, len(tail) - TAIL + len(TRACEBACK))]
        self._tail = tail[-TAIL:]

    def text(self) -> str:
        left_out = self.size - len(self._head) - len(self._tail)
        if not left_out:
            return shown(self._head + self._tail)
        # Cut at white space, so that no half of a secret escapes the mask.
        parts = (_whole_words(self._head), _whole_words(self._traceback), _whole_words(self._tail[::-1])[::-1])
        return f"\n[... {left_out:,} {LEFT_OUT} ...]\n".join(shown(part) for part in parts if part)


def _whole_words(data: bytes) -> bytes:
    cut = max(data.rfind(b"\n", -500), data.rfind(b" ", -500))
    return data[:cut] if cut > 0 else data[:-500]


def shown(data: bytes) -> str:
    """Without colours, and with a line that was drawn over left as it was last drawn."""
    text = ESCAPE.sub("", LINE_START.sub("\r", data.decode(errors="replace")))
    return "\n".join(CONTROL.sub("", line.rstrip("\r").rpartition("\r")[2]) for line in text.split("\n"))
