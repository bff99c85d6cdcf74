"""A second bash in the container, for FirstRun's own commands. It answers far sooner than the engine's `exec`."""

import secrets
import select
import shlex
from contextlib import suppress

from models.errors import SandboxFailed
from models.sandbox import Completed
from pipelines.sandbox.container import Container

# A script comes after its size in bytes, since bash reads up to a delimiter one byte at a time.
LOOP = """LC_ALL=C
while read -r verb size && read -r -N "$size" script; do
    if [[ $verb == tell ]]; then
        eval "$script" || exit
    else
        (eval "$script") </dev/null 2>&1
        printf '%s%03d' "$1" $?
    fi
done"""
MAX_REPLY = 4_000_000
LOST = "The container stopped answering; check that the engine is running."


class Control:
    def __init__(self, container: Container) -> None:
        self._mark = secrets.token_hex(8).encode()
        self._channel = container.spawn(["bash", "-c", LOOP, "bash", self._mark.decode()], tty=False)

    def ask(self, script: str, timeout: float = 120) -> Completed:
        """The script's output is cut to its last `MAX_REPLY` bytes."""
        reply = b""
        self._send("ask", script)
        while not reply[:-3].endswith(self._mark):
            data = self._channel.receive() if select.select([self._channel], [], [], timeout)[0] else b""
            if not data:
                raise SandboxFailed(_why(reply))
            reply = (reply + data)[-MAX_REPLY:]
        return Completed(exit_code=int(reply[-3:]), output=reply[: -3 - len(self._mark)].decode(errors="replace"))

    def tell(self, script: str) -> None:
        """Run a silent script of builtins, with no new process and no wait. If it fails, the next `ask` raises."""
        self._send("tell", script)

    def close(self) -> None:
        self._channel.close()

    def _send(self, verb: str, script: str) -> None:
        data = script.replace("\0", "").encode(errors="replace")
        # If the shell has gone, its last words say why.
        with suppress(SandboxFailed):
            self._channel.send(f"{verb} {len(data)}\n".encode() + data)


def _why(last_words: bytes) -> str:
    if b"No space left on device" in last_words:
        return "The container's /dev/shm is full, and FirstRun hands each step over through it."
    return LOST


def writing(path: str, text: str) -> str:
    """The command that writes `text` to `path`, which is already quoted."""
    return f"printf %s {shlex.quote(text)} >{path}"
