"""Run a block of Python or JavaScript."""

import json
import shlex
from importlib.resources import files

from models.runbook import Step
from pipelines.quickstart.reader import javascript, shell_steps, waiting
from pipelines.quickstart.reader.desk import Desk
from pipelines.quickstart.reader.waiting import Seen
from pipelines.sandbox.shell.control import writing
from pipelines.sandbox.shell.terminal import Terminal


class Interpreters:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._python: dict[str, Terminal] = {}
        self._javascript: list[str] = []

    def run(self, step: Step, timeout: float, last: bool) -> Seen:
        """After the `last` block of its session the interpreter exits, which ends its threads and flushes its files."""
        return self._run_python(step, timeout, last) if step.language == "python" else self._run_node(step, timeout)

    def _run_python(self, step: Step, timeout: float, last: bool) -> Seen:
        name = step.session or ""
        serving = next((job for job in self._desk.jobs if job.terminal is self._python.get(name)), None)
        if serving:
            # The block may be the server's client, which a reader would type into a second interpreter.
            seen = self._feed(None, step, timeout, last=True)
            if "NameError" not in seen.output:
                return seen
            self._desk.jobs.remove(serving)
            serving.terminal.press_ctrl_c()
        return self._feed(name if step.session else None, step, timeout, last)

    def _feed(self, name: str | None, step: Step, timeout: float, last: bool) -> Seen:
        terminal = self._python.pop(name, None) if name else None
        if terminal is None:
            terminal = self._desk.another()
            if failure := _start_python(self._desk, terminal, timeout):
                return failure
        variables = self._desk.ask("env -0").output.split("\0")
        shell = dict(variable.partition("=")[::2] for variable in variables if "=" in variable)
        terminal.feed(json.dumps({"text": step.text, "echo": step.echo, "shell": shell, "last": last or not name}))
        seen = waiting.wait(terminal, step, timeout)
        if seen.running:
            self._desk.leave_running(step, terminal)
        if name and not seen.fault and not (seen.ending and seen.ending.gone):
            self._python[name] = terminal
        return seen

    def _run_node(self, step: Step, timeout: float) -> Seen:
        """A block stands alone if it can. Otherwise it follows the blocks since the one with the name that it lacks."""
        start: int | None = len(self._javascript)
        while start is not None:
            earlier = self._javascript[start:]
            seen = self._node(step, javascript.joined(earlier, step.text), timeout)
            if earlier:
                seen.output = seen.output.rpartition(javascript.DIVIDER + "\n")[2]
                seen.guessed |= bool(seen.status and javascript.CLASH.search(seen.output))
            start = javascript.declaring(self._javascript[:start], seen.output) if seen.status else None
        if not seen.status and not seen.running:
            self._javascript.append(step.text)
        return seen

    def _node(self, step: Step, source: str, timeout: float) -> Seen:
        file, text = javascript.as_file(source)
        shown = f"require('util').inspect(eval(require('fs').readFileSync({file!r}, 'utf8')))"
        command = f"node -p {shlex.quote(shown)}" if step.echo and file.endswith(".cjs") else f"node {file}"
        self._desk.ask(writing(file, text))
        seen = shell_steps.send(self._desk, step, f"{command}\n__fr_failed=$?", timeout)
        self._desk.ask(f"rm -f {file}")
        return seen


def _start_python(desk: Desk, terminal: Terminal, timeout: float) -> Seen | None:
    program = f"{terminal.folder}/session.py"
    desk.control.ask(writing(program, files("pipelines.sandbox.shell").joinpath("python_session.py").read_text()))
    terminal.start(f"$(__fr_python) {program} {terminal.folder} {terminal.mark}\nexit")
    ending = terminal.ending(timeout)
    if ending and not ending.gone:
        return None
    return Seen(terminal.output.text(), ending, fault="exit" if ending else "timeout")
