"""Follow one step at a time, in one container."""

import re
import time
from collections.abc import Mapping, Sequence

from models.config import RunOptions
from models.run import Fault, StepResult
from models.runbook import Step
from pipelines.masking import mask, mask_url_passwords
from pipelines.quickstart.reader import extras, file_steps, servers, shell_steps
from pipelines.quickstart.reader.code_steps import Interpreters
from pipelines.quickstart.reader.desk import Desk
from pipelines.quickstart.reader.judging import judge
from pipelines.quickstart.reader.secrets import filled_in
from pipelines.quickstart.reader.terminals import Terminals
from pipelines.quickstart.reader.waiting import Seen
from pipelines.quickstart.tables import cue
from pipelines.sandbox.container import Container
from pipelines.sandbox.shell import activity

CURL_REFUSED = 7
WRITTEN_MODULE = re.compile(r"(?:>|\b(?:sed|tee|cp|mv)\b).*?([\w-]+\.py)\b")


class Reader:
    def __init__(
        self, container: Container, options: RunOptions, env: Mapping[str, str], hidden: Sequence[str]
    ) -> None:
        self._secrets = {secret.name: secret.value.get_secret_value() for secret in options.secrets}
        self.desk = Desk(container, {**env, **self._secrets})
        self._options, self._hidden = options, (*hidden, *self._secrets.values())
        self._interpreters = Interpreters(self.desk)
        self._terminals = Terminals(self.desk)
        self._earlier = ""
        self._status = 0
        self._edited = False
        self._written: dict[str, float] = {}

    def follow(self, step: Step, later: Sequence[Step], timeout: float) -> StepResult:
        started = time.monotonic()
        self._terminals.go_to(step)
        self._prepare(step, timeout)
        modules = WRITTEN_MODULE.findall(f">{step.path}" if step.kind == "file" else step.text)
        # Python takes a module of the same size, saved in the same second, for the one that it has compiled.
        for name in self._written.keys() & modules:
            time.sleep(max(0, self._written[name] + 1 - time.monotonic()))
        seen = self._persist(step, later, timeout)
        self._written |= dict.fromkeys(modules, time.monotonic())
        self._terminals.review(step, seen, self._earlier)
        extras.review(self.desk, step, seen)
        fault = judge(step, seen, self._earlier, later[0] if later else None)
        if fault and (limit := self.desk.container.limit_hit()):
            fault, seen.output = "memory", f"{seen.output}\n{limit}"
        if not fault and step.opens:
            fault = self._open_addresses(step, seen)
        self._status = seen.status
        if not fault and not cue("installs").search(step.text):
            self._earlier += f"{step.path}\n{step.text}\n" if step.path else f"{step.text}\n"
        return self._result(step, seen, fault, time.monotonic() - started)

    def casualty(self, after: Step, at_end: bool) -> StepResult | None:
        """The result of an earlier step that was left running and has since died or crashed."""
        if not self.desk.jobs or (self._edited and not at_end):
            return None
        if at_end:
            self._catch_up()
            servers.rest(self.desk)
        stopped = after.kind == "shell" and bool(cue("stops").search(after.text))
        if stopped:
            servers.rest(self.desk)
        found = servers.casualty(self.desk, self._earlier, stopped or after.fails)
        return self._result(*found, found[1].fault, 0) if found else None

    def masked(self, text: str) -> str:
        return mask_url_passwords(mask(text, self._hidden))

    def _prepare(self, step: Step, timeout: float) -> None:
        if step.before and self.desk.jobs:
            job = self.desk.jobs[-1]
            servers.stop(self.desk, job)
            if step.before == "restart_server" and step.text != job.step.text:
                self._act(job.step, (), timeout)
                self._edited = False
        for job in [job for job in self.desk.jobs if job.step.text == step.text and job.pid is None]:
            servers.stop(self.desk, job)
        if step.kind == "file" and self.desk.jobs:
            # Between two edits a reloading server may well crash; only what it says after the last one counts.
            servers.forget_output(self.desk.jobs)
            self._edited = True
        else:
            self._catch_up()

    def _catch_up(self) -> None:
        if self._edited and self.desk.jobs:
            servers.await_reload(self.desk)
        self._edited = False

    def _persist(self, step: Step, later: Sequence[Step], timeout: float) -> Seen:
        """Do what any reader would when their own server is in the way, or not up yet."""
        running = list(self.desk.jobs)
        ports = activity.listening(self.desk.control) if running else set()
        seen = self._act(step, later, timeout)
        if not seen.status or step.fails:
            return seen
        if cue("port_taken").search(seen.output) and (own := [job for job in running if job.pid is None]):
            for job in own:
                servers.stop(self.desk, job)
            return self._act(step, later, timeout)
        if _refused(step, seen) and servers.await_new_port(self.desk, ports):
            ports, seen = activity.listening(self.desk.control), self._act(step, later, timeout)
            # The first port to open need not be the one that the step wants.
            waited = _refused(step, seen) and servers.await_new_port(self.desk, ports)
            return self._act(step, later, timeout) if waited else seen
        return self._act(step, later, timeout) if servers.await_stragglers(running) else seen

    def _act(self, step: Step, later: Sequence[Step], timeout: float) -> Seen:
        step = filled_in(step, self._options.secrets)
        if step.unsupported:
            return Seen(step.unsupported, fault="unsupported")
        if step.kind == "file":
            return file_steps.write(self.desk, step)
        if step.language == "shell":
            return shell_steps.run(self.desk, step, timeout, self._status)
        return self._interpreters.run(step, timeout, last=all(other.session != step.session for other in later))

    def _open_addresses(self, step: Step, seen: Seen) -> Fault | None:
        self._catch_up()
        for url in step.opens:
            if problem := servers.open_address(self.desk, url):
                logs = "".join(job.screen.output.text() for job in self.desk.jobs)
                seen.output = f"{logs or seen.output}\n{problem}"
                seen.guessed |= not self.desk.jobs
                return "request"
            seen.notes.append(f"Opened {url}.")
        return None

    def _result(self, step: Step, seen: Seen, fault: Fault | None, seconds: float) -> StepResult:
        return StepResult(
            **step.model_dump(include={"n", "kind", "text", "file", "line"}),
            fault=fault,
            exit_code=seen.ending.status or seen.ending.doubt * bool(fault) if seen.ending else None,
            output=self.masked(seen.output),
            seconds=round(seconds, 3),
            notes=tuple(map(self.masked, seen.notes)),
            guessed=seen.guessed,
        )


def _refused(step: Step, seen: Seen) -> bool:
    said = cue("refused").search(seen.output) or (seen.status == CURL_REFUSED and "curl" in step.text)
    return bool(seen.status and said) and step.kind != "server"
