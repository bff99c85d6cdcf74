"""The input and output of a process in a container."""

import socket
import struct
import threading
from contextlib import suppress
from io import BufferedReader
from typing import Any

from models.errors import SandboxFailed

CHUNK = 65536
FRAME_HEADER = struct.Struct(">4xI")


class Channel:
    """Output passes through a socket pair, so that `select` sees exactly the bytes that the process wrote.

    The engine's own socket cannot promise that: frames split anywhere, and the first bytes may already be in the
    HTTP client's buffer.
    """

    def __init__(self, hijacked: Any, *, framed: bool) -> None:
        self._response = hijacked._response
        reader = self._response.raw._fp.fp
        self._engine: socket.socket = reader.raw._sock
        self._engine.settimeout(None)
        self._output, inlet = socket.socketpair()
        threading.Thread(target=self._pump, args=(reader, inlet, framed), daemon=True).start()

    def send(self, data: bytes) -> None:
        try:
            self._engine.sendall(data)
        except OSError as error:
            raise SandboxFailed("The container stopped taking input.") from error

    def receive(self) -> bytes:
        """What has arrived, or b"" at the end. It does not block after `select`."""
        return self._output.recv(CHUNK)

    def fileno(self) -> int:
        return self._output.fileno()

    def close(self) -> None:
        with suppress(OSError):
            self._engine.shutdown(socket.SHUT_RDWR)
        self._output.close()

    def _pump(self, reader: BufferedReader, inlet: socket.socket, framed: bool) -> None:
        with inlet, suppress(OSError, ValueError):
            while data := _frame(reader) if framed else reader.read1(CHUNK):
                inlet.sendall(data)
        with suppress(OSError, ValueError):
            self._response.close()


def _frame(reader: BufferedReader) -> bytes:
    while len(header := reader.read(FRAME_HEADER.size)) == FRAME_HEADER.size:
        if size := FRAME_HEADER.unpack(header)[0]:
            return reader.read(size)
    return b""
