"""A second bash in the container, for FirstRun's own commands. It answers in 3 ms where an `exec` takes 200."""

import secrets
import select
import shlex

from models.errors import SandboxFailed
from models.sandbox import Completed
from pipelines.sandbox.container import Container

LOOP = """while IFS= read -r -d '' script; do (eval "$script") </dev/null 2>&1; printf '%s%03d' "$1" $?; done"""
MAX_REPLY = 4_000_000
LOST = "The container stopped answering; check that the engine is running."


class Control:
    def __init__(self, container: Container) -> None:
        self._mark = secrets.token_hex(8).encode()
        self._channel = container.spawn(["bash", "-c", LOOP, "bash", self._mark.decode()], tty=False)

    def ask(self, script: str, timeout: float = 120) -> Completed:
        """The script's output is cut to its last `MAX_REPLY` bytes."""
        reply = b""
        try:
            self._channel.send(script.replace("\0", "").encode(errors="replace") + b"\0")
            while not reply[:-3].endswith(self._mark):
                data = self._channel.receive() if select.select([self._channel], [], [], timeout)[0] else b""
                if not data:
                    raise SandboxFailed(LOST)
                reply = (reply + data)[-MAX_REPLY:]
        except OSError as error:
            raise SandboxFailed(LOST) from error
        return Completed(exit_code=int(reply[-3:]), output=reply[: -3 - len(self._mark)].decode(errors="replace"))

    def close(self) -> None:
        self._channel.close()


def writing(path: str, text: str) -> str:
    """The command that writes `text` to `path`, which is already quoted."""
    return f"printf %s {shlex.quote(text)} >{path}"
