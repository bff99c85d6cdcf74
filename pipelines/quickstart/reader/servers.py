"""Look after what was left running: see that it lives, stop it, and open its addresses."""

import shlex
import time
from collections.abc import Sequence
from urllib.parse import quote, urlsplit

from models.runbook import Step
from pipelines.quickstart.reader import waiting
from pipelines.quickstart.reader.desk import Desk, Job
from pipelines.quickstart.reader.judging import unshown_traceback, was_stopped
from pipelines.quickstart.reader.waiting import Seen
from pipelines.sandbox.shell import activity
from pipelines.sandbox.shell.capture import Capture

# Reloaders look at their files about once a second.
RELOAD_STARTS = 1.3
LISTENS_WITHIN, BUILDS_WITHIN, WATCHED = 30, 3, 3
GET = r"""for host in 127.0.0.1 ::1; do
    { exec 3<>/dev/tcp/$host/%d; } 2>/dev/null && printf %%s %s >&3 && head -c 2000 <&3 && exit
done"""


def casualty(desk: Desk, supplied: str, excused: bool) -> tuple[Step, Seen] | None:
    """A job that has died or crashed. `excused`: the page has just stopped one, or made one fail on purpose."""
    for job in list(desk.jobs):
        status, output = _status(desk, job), job.screen.output.text()
        if status is not None:
            desk.jobs.remove(job)
        if excused or (status and was_stopped(status, supplied)):
            forget_output([job])
        elif status:
            return job.step, Seen(f"{output}\nIt ended with status {status}.", fault="server")
        elif unshown_traceback(job.step, output, supplied):
            return job.step, Seen(output, fault="server")
    return None


def forget_output(jobs: Sequence[Job]) -> None:
    for job in jobs:
        job.screen.output = Capture()


def await_reload(desk: Desk) -> None:
    time.sleep(RELOAD_STARTS)
    rest(desk)


def watch(desk: Desk) -> None:
    """A reader is slower than a script, and would see a server die that only lasts a moment."""
    time.sleep(max([0, *(job.ready + WATCHED - time.monotonic() for job in desk.jobs)]))


def rest(desk: Desk) -> None:
    for job in desk.jobs:
        if job.pid is None:
            waiting.settle(job.terminal, waiting.READY)


def stop(desk: Desk, job: Job) -> None:
    desk.jobs.remove(job)
    if job.pid is None:
        job.terminal.interrupt()
    else:
        desk.control.ask(f"kill {job.pid}; for _ in $(seq 50); do kill -0 {job.pid} || break; sleep 0.1; done")


def await_new_port(desk: Desk, before: set[int]) -> bool:
    """Give a job that was taken for ready, or a daemon that a script started, more time to listen."""
    deadline = time.monotonic() + LISTENS_WITHIN
    while not activity.listening(desk.control) - before:
        starting = any(not job.terminal.activity().ports for job in desk.jobs)
        if time.monotonic() > deadline or not (starting or activity.has_strays(desk.control)):
            return False
        time.sleep(0.3)
    return True


def await_stragglers(jobs: Sequence[Job]) -> bool:
    """Wait for a command that only looked like a worker because it paused. True if one has ended."""
    doubtful = [job for job in jobs if job.pid is None and job.step.kind != "server"]
    deadline = time.monotonic() + LISTENS_WITHIN
    while time.monotonic() < deadline and (deaf := [job for job in doubtful if not job.terminal.activity().ports]):
        if any(not job.terminal.activity().processes for job in deaf):
            return True
        time.sleep(0.3)
    return False


def open_address(desk: Desk, url: str) -> str | None:
    """What is wrong with the answer, if anything. Only a missing page and a server's error are."""
    parts = urlsplit(url if "://" in url else f"http://{url}")
    if parts.scheme != "http":
        return None
    path = quote(parts.path or "/", safe="/%:@") + (f"?{quote(parts.query, safe='=&%+')}" if parts.query else "")
    request = f"GET {path} HTTP/1.1\r\nHost: {parts.netloc}\r\nAccept: text/html,*/*\r\nConnection: close\r\n\r\n"
    started = time.monotonic()
    while True:
        reply = desk.ask(GET % (parts.port or 80, shlex.quote(request)), 30).output
        status = reply.split()[1] if reply.startswith("HTTP/") and len(reply.split()) > 1 else ""
        if status and status != "404" and not status.startswith("5"):
            return None
        waited = time.monotonic() - started
        if not desk.jobs or waited > (BUILDS_WITHIN if status or activity.listening(desk.control) else LISTENS_WITHIN):
            return (
                f"{url} answered {reply.splitlines()[0].partition(' ')[2]}" if status else f"Nothing answers at {url}"
            )
        time.sleep(0.5)


def _status(desk: Desk, job: Job) -> int | None:
    if job.pid is None:
        ending = job.terminal.ending(0)
        return ending.status if ending else None
    if desk.control.ask(f"test -e /proc/{job.pid}").exit_code == 0:
        return None
    if job.terminal in desk.lost:
        return 0
    job.terminal.start(f"wait {job.pid} 2>/dev/null; __fr_failed=$?")
    ending = job.terminal.ending(10)
    # 127 is also what `wait` says of a job that the page has already waited for.
    if ending is None or (ending.status == 127 and "not found" not in job.screen.output.text()):
        return 0
    return ending.status
