"""Search a package's past for the newest line of releases with which the page gets through its broken step."""

import re
import shlex
import time
from dataclasses import replace

from models.followups import ProbeResult
from models.run import Edit
from models.runbook import Runbook
from models.sandbox import Installed
from pipelines.quickstart.bisect.search import boundary
from pipelines.quickstart.execute import execute
from pipelines.quickstart.repair import installs
from pipelines.quickstart.scene import Scene
from pipelines.quickstart.signature import error_of, signature

Line = tuple[int, int]
"""A major and a minor version."""
LIST = {"pypi": "pip index versions {} 2>/dev/null", "npm": "npm view --json -- {} versions"}
STABLE = re.compile(r"(?<![\w.-])(\d+)\.(\d+)(?:\.\d+)*(?![\w.-])")
# An old release may have to be compiled, which is not worth waiting for.
SLOWER, SPARE_SECONDS = 3, 30


def held_below(scene: Scene, ecosystem: str, package: str, version: str) -> Edit | None:
    return installs.ask_for(scene, ecosystem, package, f"{package}{'@' if ecosystem == 'npm' else ''}<{version}")


def lines_up_to(version: str, listing: str, ecosystem: str) -> list[Line]:
    """Oldest first. On npm only a major version breaks anything, and before 1.0 a minor one."""
    found = [(int(major), int(minor)) for major, minor in STABLE.findall(f"{listing} {version}")]
    lines = [(major, 0 if major and ecosystem == "npm" else minor) for major, minor in found]
    return sorted({line for line in lines if line <= lines[-1]})


def ceiling(scene: Scene, package: Installed, deadline: float) -> str | None:
    """The first line that fails. Where none passes, the last that fails differently, since two faults may meet."""
    ask = scene.ask if package.ecosystem == "npm" else scene.walk.reader.desk.control.ask
    listing = ask(LIST[package.ecosystem].format(shlex.quote(package.name))).output
    lines = lines_up_to(package.version, listing, package.ecosystem)
    if len(lines) < 2:
        return None
    names = [f"{major}.{minor}".removesuffix(".0") for major, minor in lines[1:]]
    changed: list[int] = []

    def probe(index: int) -> ProbeResult:
        result, at_step = _probe(scene, package, names[index], deadline)
        changed.extend([index] * at_step)
        return result

    # Most breaks come with a major version.
    likely = max((at for at, line in enumerate(lines) if line[0] < lines[-1][0] > 0), default=len(names) - 1)
    first = probe(likely)
    if first == "good":
        return names[likely]
    ends = boundary(len(lines), probe, {len(names): "bad", likely: first})
    return names[ends[0]] if ends else names[max(changed)] if changed else None


def _probe(scene: Scene, package: Installed, version: str, deadline: float) -> tuple[ProbeResult, bool]:
    """The result, and whether the broken step failed in a new way."""
    conditions, edit = scene.walk.conditions, held_below(scene, package.ecosystem, package.name, version)
    now = time.monotonic()
    if edit is None or now > min(deadline, conditions.deadline):
        return "skipped", False
    steps = tuple(
        step.model_copy(update={"text": step.text.replace(edit.old, edit.new)}) if step.n == edit.n else step
        for step in scene.so_far
    )
    limit = now + SLOWER * sum(result.seconds for result in scene.walk.results) + SPARE_SECONDS
    attempt = execute(replace(conditions, deadline=limit), Runbook(steps=steps), purpose="probe")
    last = attempt.steps[-1]
    if attempt.passed:
        return "good", False
    if signature(error_of(last)) == signature(scene.error):
        return "bad", False
    return "skipped", last.n == scene.step.n and last.fault != "timeout"
