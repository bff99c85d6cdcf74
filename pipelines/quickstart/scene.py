"""A break, with the page and the live container in which it happened."""

import re
import shlex
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files

from models.run import StepResult
from models.runbook import Requirement, Step
from models.sandbox import Completed
from pipelines.pages.shell_syntax import commands
from pipelines.quickstart.draft import Draft
from pipelines.quickstart.execute import Walk
from pipelines.quickstart.signature import error_of, signature
from pipelines.quickstart.tables import cue

MISSING_COMMAND = re.compile(
    r"([^\s:]+): command not found|^(?:/bin/)?sh: (?:\d+: )?([^\s:]+): not found|env: .([\w.+-]+).: No such file"
    r"|[Cc]annot find command '(\w+)'|Bad (git) executable|spawn (\w+) ENOENT|Failed to spawn: `([\w.+-]+)`"
    r"|subprocess\.py[^\n]*\n.*\n(?:\s.*\n)*FileNotFoundError: [^\n]*: '([\w.+-]+)'",
    re.MULTILINE,
)
MISSING_MODULE = re.compile(r"No module named '?([\w.]+)")
MISSING_NPM_PACKAGE = re.compile(r"Cannot find (?:module|package) '((?:@[\w.-]+/)?\w[\w.-]*)")
HOST = re.compile(r"\w://([\w.-]+)|\b(localhost|127\.0\.0\.1)\b")
COMPOSE_UP, COMPOSE_FILE = re.compile(r"\bcompose\b.* up\b"), re.compile(r"compose.*\.ya?ml$")
LOCAL_HOSTS = {"localhost", "127.0.0.1", "0.0.0.0", "[::1]"}
FOREIGN = r"\( -name node_modules -o -name site-packages -o -name .git -o -name .cache \) -prune -o"


@dataclass(frozen=True)
class Scene:
    draft: Draft
    walk: Walk
    result: StepResult
    reached: int
    """The last step that was run. It is later than the broken one where a server died."""

    @property
    def steps(self) -> tuple[Step, ...]:
        return self.draft.runbook.steps

    @cached_property
    def step(self) -> Step:
        return next(step for step in self.steps if step.n == self.result.n)

    @cached_property
    def so_far(self) -> tuple[Step, ...]:
        """The steps that were run, the broken one included."""
        return tuple(step for step in self.steps if step.n <= self.reached)

    @property
    def output(self) -> str:
        return self.result.output

    @cached_property
    def error(self) -> str:
        return error_of(self.result)

    @cached_property
    def signature(self) -> str:
        programs = [words[0] for words in commands(self.step.text)] if self.step.language == "shell" else []
        return signature(f"{programs[0] if programs else self.step.language}: {self.error}")

    @cached_property
    def installs(self) -> tuple[Step, ...]:
        return tuple(step for step in self.so_far if step.kind == "shell" and cue("installs").search(step.text))

    @property
    def composed(self) -> str:
        """The Compose files that the page has saved, once it has brought them up."""
        up = any(COMPOSE_UP.search(step.text) for step in self.so_far if step.language == "shell")
        return "\n".join(step.text for step in self.so_far if up and COMPOSE_FILE.search(step.path or ""))

    @property
    def missing_command(self) -> str | None:
        found = MISSING_COMMAND.search(self.output)
        return next(filter(None, found.groups())) if found else None

    @property
    def missing_module(self) -> str | None:
        return next(reversed(MISSING_MODULE.findall(self.output)), None)

    @property
    def missing_npm_package(self) -> str | None:
        return next(iter(MISSING_NPM_PACKAGE.findall(self.output)), None)

    @property
    def hosts(self) -> set[str]:
        """Those of the addresses in the steps so far."""
        return set(map("".join, HOST.findall("\n".join(step.text for step in self.so_far))))

    @property
    def self_contained(self) -> bool:
        """All that has run is the page's own: no package, no credential and no other host."""
        fetches = any(cue("fetches").search(step.text) or step.needs for step in self.so_far)
        return not (fetches or self.installs or self.draft.runbook.assumes or self.hosts - LOCAL_HOSTS)

    def requirement(self, *names: str) -> Requirement | None:
        """Where the page's prose tells the reader to have one of `names`."""
        wanted = {name.lower().replace("_", "-") for name in names}
        listed = self.draft.runbook.requirements
        return next((each for each in listed if each.name.lower().replace("_", "-") in wanted), None)

    def ask(self, script: str, timeout: int = 60) -> Completed:
        done = self.walk.reader.desk.ask(script, timeout)
        return done.model_copy(update={"output": self.walk.reader.masked(done.output)})

    def probe(self, name: str, *arguments: str, timeout: int = 60) -> list[str]:
        """The answers of a script in `repair/probes/`. It marks them, since importing a package may print."""
        script = files("pipelines.quickstart.repair.probes").joinpath(f"{name}.py").read_text()
        done = self.ask(f"$(__fr_python) -c {shlex.join([script, *arguments])}", timeout)
        return [line.removeprefix("answer ") for line in done.output.splitlines() if line.startswith("answer ")]

    def find(self, path: str, under: str = ".") -> list[str]:
        """Files of the page's own whose path ends in `path`, nearest first."""
        search = f"find {shlex.quote(under)} -maxdepth 5 {FOREIGN} -path {shlex.quote('*/' + path)} -print 2>/dev/null"
        return sorted(self.ask(search).output.splitlines(), key=lambda found: (found.count("/"), found))
