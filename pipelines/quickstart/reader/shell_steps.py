"""Type a command."""

import shlex

from models.errors import NoVerdict
from models.runbook import Step
from pipelines.pages.shell_syntax import parse
from pipelines.quickstart.reader import waiting
from pipelines.quickstart.reader.desk import Desk, Job
from pipelines.quickstart.reader.waiting import Seen
from pipelines.sandbox.shell import strict
from pipelines.sandbox.shell.terminal import Ending

JOB_RESTS = 1.0


def run(desk: Desk, step: Step, timeout: float, last_status: int) -> Seen:
    if problem := _syntax_error(desk, step.text):
        return Seen(problem, fault="syntax")
    try:
        if done := desk.container.intercept(step.text, desk.read):
            return Seen(done.output, Ending(done.exit_code))
    except NoVerdict as error:
        return Seen(str(error), fault="unsupported")
    if strict.leaves_a_job(step.text):
        return _start_job(desk, step, timeout, last_status)
    first = desk.terminal
    # Only a job's own shell knows how it ended, so no server may hold that shell.
    aside = step.kind == "server" and any(job.terminal is first for job in desk.jobs)
    if aside:
        desk.terminal = desk.another()
    seen = send(desk, step, strict.rewrite(step.text), timeout, last_status)
    if aside and not seen.running:
        desk.terminal = first
    return seen


def _start_job(desk: Desk, step: Step, timeout: float, last_status: int) -> Seen:
    """The job's log goes to a screen of its own, so that it is not taken for the output of later steps."""
    terminal, screen = desk.terminal, desk.another()
    script = f"{{ {strict.rewrite(step.text)}}} >{screen.folder}/tty 2>&1\necho $! >{terminal.folder}/job\n"
    seen = send(desk, step, script, timeout, last_status)
    if seen.ending and not seen.status:
        waiting.settle(terminal, JOB_RESTS)
        if (pid := desk.control.ask(f"cat {terminal.folder}/job").output.strip()).isdigit():
            desk.jobs.append(Job(step, terminal, screen, int(pid)))
    seen.output = screen.output.text()
    return seen


def send(desk: Desk, step: Step, script: str, timeout: float, last_status: int = 0) -> Seen:
    terminal = desk.terminal
    terminal.start(script, last_status)
    seen = waiting.wait(terminal, step, timeout)
    if seen.running:
        desk.leave_running(step, terminal)
    elif seen.ending is None or seen.ending.gone:
        desk.restart_shell()
    return seen


def _syntax_error(desk: Desk, text: str) -> str:
    """Bash's own word on text that it would not finish reading. An open heredoc is only a warning to it."""
    if "<<" not in text and not parse(text).has_error:
        return ""
    return desk.control.ask(f"printf '%s\\n' {shlex.quote(text)} | bash -O extglob -n").output.strip()
