"""Wait for a command as a person would: answer it, notice that it has become a server, or give up on it."""

import time
from dataclasses import dataclass, field

from models.run import Fault
from models.runbook import Step
from pipelines.quickstart.reader import comparing, prompts
from pipelines.quickstart.tables import cue
from pipelines.sandbox.shell.activity import Activity
from pipelines.sandbox.shell.terminal import Ending, Terminal

# Seconds for which a command has to use no processor before it is taken to be waiting for something.
PROMPT, READY, INPUT, BECAME_SERVER, STAYED_ALIVE = 0.2, 0.4, 1.0, 2.5, 3.0
# A server that never rests is ready once it has listened for this long.
LISTENED = 15.0
# The share of a processor that a program may use while it polls, and still count as resting.
POLLING = 0.12
MAX_ANSWERS = 40
MAX_OUTPUT_MB = 100


@dataclass
class Seen:
    """What came of typing a step. With no `ending` and no `fault`, it is still running."""

    output: str = ""
    ending: Ending | None = None
    fault: Fault | None = None
    guessed: bool = False
    notes: list[str] = field(default_factory=list)

    @property
    def running(self) -> bool:
        return self.ending is None and self.fault is None

    @property
    def status(self) -> int:
        return self.ending.status if self.ending else 0


class Pulse:
    """How long a terminal's command has rested, and how long it has listened."""

    def __init__(self, terminal: Terminal) -> None:
        self._terminal = terminal
        self._looked = self._worked = self._deaf = time.monotonic()
        self.activity = Activity(frozenset(), frozenset(), 0, busy=True)

    def look(self) -> None:
        before, self.activity, now = self.activity, self._terminal.activity(), time.monotonic()
        used = (self.activity.ticks - before.ticks) / 100
        if self.activity.busy or used > max(POLLING * (now - self._looked), 0.02):
            self._worked = now
        if not self.activity.ports:
            self._deaf = now
        self._looked = now

    @property
    def rested(self) -> float:
        return self._looked - self._worked

    @property
    def silent(self) -> float:
        return min(self.rested, self._looked - self._terminal.heard)

    @property
    def listened(self) -> float:
        return self._looked - self._deaf


class Typist:
    def __init__(self, terminal: Terminal, step: Step, seen: Seen) -> None:
        self._terminal, self._seen = terminal, seen
        self._answers = list(step.answers)
        self._plain = bool(cue("needs_no_answer").search(step.text))
        self._asked: list[str] = []
        self._patience = 1.0
        self.answered = False
        """It made up more than the end of the input."""

    def attend(self, pulse: Pulse, serves: bool) -> bool:
        """Type something if the command may be waiting for it. True if it was read."""
        if pulse.silent < PROMPT * self._patience or len(self._asked) >= MAX_ANSWERS:
            return False
        output = self._terminal.output.text()
        line = output.rstrip("\n").rpartition("\n")[2]
        menu = not serves and self._terminal.takes_keys()
        typing = prompts.respond(output, self._answers, menu=menu, asked_before=line in self._asked[-2:])
        if typing is None and not serves and pulse.silent >= INPUT:
            typing = prompts.Typing(prompts.END_OF_INPUT, guessed=True, unasked=True)
        if typing is None:
            return False
        if not self._terminal.offer(typing.keys, echo=typing.answer.text if typing.answer else ""):
            self._patience = 2 * pulse.silent / PROMPT
            return False
        self._patience = 1
        self._asked.append(line)
        if typing.answer:
            self._answers.remove(typing.answer)
        self.answered |= typing.guessed and not typing.unasked
        if typing.guessed and not self._plain and not self._seen.guessed:
            self._seen.guessed = True
            self._seen.notes.append("It asked for input that the page does not show, so FirstRun made some up.")
        return True


def wait(terminal: Terminal, step: Step, timeout: float) -> Seen:
    seen, pulse, started = Seen(), Pulse(terminal), time.monotonic()
    typist = Typist(terminal, step, seen)
    while not (ending := terminal.ending(min(0.15 + (time.monotonic() - started) / 40, 1))):
        if time.monotonic() - started > timeout:
            terminal.kill()
            seen.fault = "timeout"
            break
        if terminal.output.size > MAX_OUTPUT_MB * 10**6:
            terminal.kill()
            limit = f"The step printed more than the limit of {MAX_OUTPUT_MB} MB; send its output to a file."
            return Seen(f"{terminal.output.text()}\n{limit}", fault="memory")
        pulse.look()
        output = terminal.output.text()
        serves = bool(pulse.activity.ports or cue("keeps_running").search(output[-2000:]))
        if typist.attend(pulse, serves or (step.kind == "server" and not cue("question").search(output[-1:] + " "))):
            pulse = Pulse(terminal)
        elif _ready(step, pulse, output, serves):
            break
    seen.ending, seen.output = ending, terminal.output.text()
    # Many programs drain the terminal without wanting anything from it, and a progress bar can look like a question.
    matters = typist.answered or step.expect or cue("keeps_input").search(step.text)
    if ending and not ending.status and (not matters or cue("installs").search(step.text)):
        seen.guessed, seen.notes = False, []
    return seen


def _ready(step: Step, pulse: Pulse, output: str, serves: bool) -> bool:
    if step.kind != "server":
        return serves and pulse.silent >= BECAME_SERVER
    announced = pulse.activity.ports or (step.expect and comparing.shows_last_line(step.expect, output))
    return pulse.listened >= LISTENED or pulse.rested >= (READY if announced else STAYED_ALIVE)


def settle(terminal: Terminal, at_least: float, at_most: float = 30) -> None:
    """Let what runs in `terminal` come to rest. One that does not listen gets `at_least` seconds of rest."""
    pulse, deadline = Pulse(terminal), time.monotonic() + at_most
    while time.monotonic() < deadline and pulse.listened < LISTENED:
        time.sleep(0.1)
        pulse.look()
        if not pulse.activity.processes or pulse.rested >= (READY if pulse.activity.ports else at_least):
            return
