"""The terminals that a reader has open in one container."""

import shlex
import time
from collections.abc import Mapping
from dataclasses import dataclass, field

from models.runbook import Step
from models.sandbox import Completed
from pipelines.sandbox.container import Container
from pipelines.sandbox.shell.control import Control
from pipelines.sandbox.shell.terminal import Terminal


@dataclass(eq=False)
class Job:
    """A step that was left running in `terminal`. One started with `&` has a `pid`, and prints to another `screen`."""

    step: Step
    terminal: Terminal
    screen: Terminal
    pid: int | None = None
    ready: float = field(default_factory=time.monotonic)


class Desk:
    def __init__(self, container: Container, env: Mapping[str, str]) -> None:
        self.container = container
        self.control = Control(container)
        self.jobs: list[Job] = []
        self.lost: set[Terminal] = set()
        """Terminals whose shell has ended or was given to a server, and takes no more commands."""
        self._env = env
        self._opened: list[Terminal] = []
        self.terminal = self.open("")

    def another(self, then: str = "") -> Terminal:
        """A terminal with the variables, functions and folder of the one in use."""
        return self.open(f"{self.terminal.state}; {then}")

    def leave_running(self, step: Step, terminal: Terminal) -> None:
        self.jobs.append(Job(step, terminal, terminal))
        self.lost.add(terminal)
        if terminal is self.terminal:
            # Pages differ on where a second terminal starts, so `cd project` works from either place.
            self.terminal = self.another(f"CDPATH=:{shlex.quote(self.container.workdir)}")

    def restart_shell(self) -> None:
        self.lost.add(self.terminal)
        self.terminal = self.another(". ~/.bashrc")

    def ask(self, script: str, timeout: int = 60) -> Completed:
        """Run FirstRun's own script where the reader stands, and leave their shell as it is."""
        inside = f"{self.terminal.state} >/dev/null 2>&1\n{script}"
        return self.control.ask(f"timeout -s KILL {timeout} bash -c {shlex.quote(inside)}", timeout + 30)

    def read(self, path: str) -> str | None:
        found = self.ask(f"cat -- {shlex.quote(path)}")
        return None if found.exit_code else found.output

    def close(self) -> None:
        for terminal in self._opened:
            terminal.close()
        self.control.close()

    def open(self, start: str) -> Terminal:
        self._opened.append(Terminal(self.container, self.control, self._env, start))
        return self._opened[-1]
