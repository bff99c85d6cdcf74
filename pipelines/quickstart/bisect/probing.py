"""Replay a run's steps, up to its break, on other releases."""

import re
import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date

from packaging.utils import canonicalize_name

from models.followups import Probe, ProbeResult
from models.run import Attempt, Break
from models.runbook import Runbook, Step
from models.sandbox import Installed
from pipelines.proving import no_models
from pipelines.quickstart.bisect import registry
from pipelines.quickstart.execute import Conditions, execute
from pipelines.quickstart.repair.installs import naming
from pipelines.quickstart.signature import error_of, signature
from pipelines.quickstart.tables import cue

CONSTRAINTS = "/tmp/constraints.txt"
Package = tuple[str, str]
"""An ecosystem and a name."""


@dataclass(frozen=True)
class Outcome:
    result: ProbeResult
    detail: str = ""
    versions: tuple[Installed, ...] = ()

    @property
    def installed(self) -> dict[Package, str]:
        return {package_of(each): each.version for each in self.versions}


def package_of(installed: Installed) -> Package:
    return installed.ecosystem, canonicalize_name(installed.name) if installed.ecosystem == "pypi" else installed.name


class Prober:
    def __init__(
        self,
        conditions: Conditions,
        steps: Sequence[Step],
        broke: Break,
        index: registry.Registry,
        say: Callable[[str], None],
    ) -> None:
        # A library that the run assumed is installed by a step here, so that it goes back in time too.
        libraries = [each for each in conditions.prerequisites if each.kind in ("pypi", "npm")]
        installs = [
            _step(f"{'pip' if each.kind == 'pypi' else 'npm'} install {shlex.quote(each.name)}") for each in libraries
        ]
        self.steps = [*installs, *steps]
        self.requirements = registry.requirements(self.steps)
        self.probes: list[Probe] = []
        self._conditions = replace(
            conditions, prerequisites=tuple(p for p in conditions.prerequisites if p not in libraries)
        )
        self._broke, self._index, self._say = broke, index, say
        self._npm = any(re.search(r"\b(?:npm|npx|pnpm|yarn)\b", step.text) for step in self.steps)
        self._seen: dict[object, Outcome] = {}

    def probe(self, day: date | None = None, package: Package | None = None, version: str | None = None) -> Outcome:
        pins = [f"{package[1]}=={version}"] if package and package[0] == "pypi" else []
        constraints = (
            self._index.resolve([*self.requirements, *pins], day) if day and self.requirements else "\n".join(pins)
        )
        if constraints is None:
            return Outcome("skipped", "The page's requirements cannot be resolved.")
        key = (constraints, (day, package, version) if self._npm or not self.requirements else None)
        if key not in self._seen:
            with no_models():
                attempt = execute(self._with(constraints, day), self._runbook(package, version), purpose="probe")
            outcome = self._seen[key] = self._judge(attempt, package, version)
            named = {"as_of": day, "package": package and package[1], "version": version, "seconds": attempt.seconds}
            self.probes.append(Probe.model_validate({**named, "result": outcome.result, "detail": outcome.detail}))
            tried = f"{package[1]} {version}" if package else f"As of {day}" if day else "Today"
            self._say(f"{tried}: {outcome.result}")
        return self._seen[key]

    def _with(self, constraints: str, day: date | None) -> Conditions:
        env = {"PIP_CONSTRAINT": CONSTRAINTS, "UV_CONSTRAINT": CONSTRAINTS}
        if day:
            env |= {"UV_EXCLUDE_NEWER": registry.cutoff(day), "npm_config_before": registry.cutoff(day)}
        options = self._conditions.options
        setup = (f"printf '%s\\n' {shlex.quote(constraints)} >{CONSTRAINTS}", *options.setup)
        return replace(self._conditions, env=env, options=options.model_copy(update={"setup": setup}))

    def _runbook(self, package: Package | None, version: str | None) -> Runbook:
        """npm has no constraints, so the page's own line gets the version, or an install is added after it."""
        steps = list(self.steps)
        if package and package[0] == "npm":
            wanted = f"{package[1]}@{version}"
            installs = [index for index, step in enumerate(steps) if cue("installs").search(step.text)]
            named = [index for index in installs if naming(package[1]).search(steps[index].text)]
            for index in named:
                steps[index] = steps[index].model_copy(
                    update={"text": naming(package[1]).sub(wanted, steps[index].text)}
                )
            if not named:
                steps.insert(max(installs, default=-1) + 1, _step(f"npm install --no-save {shlex.quote(wanted)}"))
        return Runbook(steps=tuple(steps))

    def _judge(self, attempt: Attempt, package: Package | None, version: str | None) -> Outcome:
        last, got = attempt.steps[-1], Outcome("good", versions=attempt.installed)
        error = "" if attempt.passed else error_of(last)
        if error and (last.n != self._broke.n or signature(error) != signature(self._broke.error)):
            return Outcome("skipped", f"Step {last.n} fails another way: {error}")
        if package and got.installed.get(package, version) != version:
            return Outcome("skipped", f"The page installed {got.installed[package]} in its place.")
        return replace(got, result="bad") if error else got


def _step(text: str) -> Step:
    return Step(n=0, kind="shell", text=text, file="", line=0, end_line=0)
