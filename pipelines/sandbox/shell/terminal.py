"""One terminal window in the container, with a live bash in it."""

import queue
import re
import secrets
import shlex
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from models.errors import SandboxFailed
from pipelines.sandbox.container import Container
from pipelines.sandbox.shell import activity
from pipelines.sandbox.shell.capture import Capture
from pipelines.sandbox.shell.control import LOST, Control, writing

# In memory, because a few files are written anew at each step.
FOLDER = "/dev/shm/.firstrun-shell"
SETTINGS = {"TERM": "dumb", "NO_COLOR": "1", "PAGER": "cat", "GIT_PAGER": "cat", "SHELL": "/bin/bash"}
# The window outlives its shell, so that it can report an `exit` or `exec`, and jobs in the background stay up.
WINDOW = r"""
mkdir -p "$1" && mkfifo "$1/jobs" "$1/blocks" && exec 7<>"$1/jobs" 8<>"$1/blocks" || exit
echo $$ >"$1/session"; ln -s "$(tty)" "$1/tty"; stty -onlcr -echo cols 160 rows 50; trap : INT
bash --norc --noprofile -i -c "$4" bash "$1" "$2" "$3" 7<&- 8<&-
printf '\036%s gone %s\037' "$2" $?
read -r <&7
"""


@dataclass(frozen=True)
class Ending:
    status: int
    doubt: int = 0
    """The status of a writer that may only have met a closed pipe."""
    gone: bool = False
    """The shell itself ended."""


class Terminal:
    def __init__(self, container: Container, control: Control, env: Mapping[str, str], start: str = "") -> None:
        self.mark = secrets.token_hex(6)
        self.folder = f"{FOLDER}/{self.mark}"
        self.output = Capture()
        self.heard = time.monotonic()
        self._container, self._control = container, control
        self._messages: queue.SimpleQueue[list[str]] = queue.SimpleQueue()
        shell = Path(__file__).with_name("terminal.sh").read_text()
        argv = ["bash", "-c", WINDOW, "bash", self.folder, self.mark, start, shell]
        self._channel = container.spawn(argv, tty=True, env={**SETTINGS, **env})
        threading.Thread(target=self._listen, daemon=True).start()
        if self.ending(120) is None:
            raise SandboxFailed(LOST)

    @property
    def state(self) -> str:
        """The command that gives another shell this one's variables, functions and folder."""
        return f". {self.folder}/state"

    def start(self, script: str, last_status: int = 0) -> None:
        # At an unset variable or a bad substitution bash drops the whole command, with its checks.
        script = f"{{ {script}\n{{ __fr_cut=0; }} 2>/dev/null; }}"
        step = writing(f"{self.folder}/step", script)
        self._send(f"{activity.beginning(self.mark)} && {step} && echo {last_status} >{self.folder}/jobs")

    def feed(self, block: str) -> None:
        """Hand a block to the interpreter that is running here."""
        self._send(f"{writing(f'{self.folder}/block', block)} && echo >{self.folder}/blocks")

    def _send(self, script: str) -> None:
        self.output, self.heard = Capture(), time.monotonic()
        self._control.tell(script)

    def ending(self, timeout: float) -> Ending | None:
        try:
            word, *numbers = self._messages.get(timeout=timeout)
        except queue.Empty:
            return None
        if word == "lost":
            self._control.ask(":")  # raises if the whole container went, and not just this window
            self._messages.put([word])
            return Ending(137, gone=True)
        status, doubt = (*map(int, numbers), 0, 0)[:2]
        return Ending(status, doubt, gone=word == "gone")

    def activity(self) -> activity.Activity:
        return activity.read(self._control, self.folder, self.mark)

    def takes_keys(self) -> bool:
        """Whether a program is reading single keys, as menus do."""
        return "-icanon" in self._control.ask(f"stty -a <{self.folder}/tty").output

    def offer(self, keys: str, echo: str = "") -> bool:
        """Type `keys`, and take them back if nothing reads them."""
        self.output.add(f"{echo}\n".encode() if echo or keys.endswith("\r") else b"")
        self._channel.send(keys.encode())
        unread = f"exec <{self.folder}/tty; sleep 0.1; read -t 0 && {{ read -r -t 0.05; true; }}"
        return self._control.ask(unread).exit_code != 0

    def press_ctrl_c(self) -> None:
        self._channel.send(b"\x03")
        self.ending(5)

    def interrupt(self) -> None:
        """Give the command time to tidy up, then end what is left of it."""
        self.press_ctrl_c()
        self.kill()

    def kill(self) -> None:
        if ids := self.activity().processes:
            self._container.run(["bash", "-c", f"kill -KILL {shlex.join(map(str, ids))}"], root=True)

    def close(self) -> None:
        self._channel.close()

    def _listen(self) -> None:
        message = re.compile(rb"\x1e" + self.mark.encode() + rb" ([a-z0-9 ]+)\x1f")
        held = b""
        with suppress(OSError, ValueError):
            while data := self._channel.receive():
                *parts, held = message.split(held + data)
                for text, words in zip(parts[::2], parts[1::2], strict=True):
                    self.output.add(text)
                    self._messages.put(words.decode().split())
                # Hold back what may be the first half of a message.
                cut = held.rfind(b"\x1e", -40)
                text, held = (held, b"") if cut < 0 else (held[:cut], held[cut:])
                self.output.add(text)
                self.heard = time.monotonic()
        self._messages.put(["lost"])
