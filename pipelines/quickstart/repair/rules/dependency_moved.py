"""A newer release dropped what the page needs, and nothing replaces it: hold the package below that release."""

import re
import time
from collections.abc import Iterator

from packaging.utils import canonicalize_name

from models.run import Repair
from models.sandbox import Installed
from pipelines.quickstart.repair import installs, older_releases
from pipelines.quickstart.repair.rules.renamed_flag import refused_flag
from pipelines.quickstart.repair.rules.renamed_subcommand import refused_subcommand
from pipelines.quickstart.scene import Scene

LOST_NAME = re.compile(
    r"cannot import name '(?P<name>\w+)' from '(?P<module>[\w.]+)'"
    r"|module '(?P<holder>[\w.]+)' has no attribute '(?P<attribute>\w+)'"
    r"|No module named '(?P<submodule>\w+\.[\w.]+)'"
)
FRAME = re.compile(r"-packages/(\w+)|node_modules/((?:@[\w.-]+/)?[\w.-]+)")
CHANGED_API = re.compile(
    r"AttributeError|TypeError|ImportError|ERR_REQUIRE_ESM|provide an export|Cannot find module '\w[\w.-]*/"
)
SEARCH_SECONDS = 240


def propose(scene: Scene) -> Iterator[Repair]:
    if scene.step in scene.installs or scene.missing_command or scene.result.fault == "syntax":
        return
    lost = next(reversed(list(LOST_NAME.finditer(scene.output))), None)
    if lost:
        module = lost["module"] or lost["holder"] or lost["submodule"]
        name = lost["name"] or lost["attribute"] or ""
        for answer in scene.probe("last_release", module, name, timeout=SEARCH_SECONDS):
            package, ceiling = answer.split()
            yield from _pin(scene, "pypi", package, ceiling, f"which dropped {module}.{name}".rstrip("."))
            return
    modules = list(dict.fromkeys(python for python, _ in FRAME.findall(scene.output) if python))
    suspects = _suspects(scene)
    pinned = [each.name for each in suspects if _is_pinned(scene, each.name)]
    if users := modules if len(modules) > 1 else pinned[:1]:
        for answer in scene.probe("outgrown", *users):
            package, ceiling, user = answer.split()
            yield from _pin(scene, "pypi", package, ceiling, f"which came out after this release of {user}")
    deadline = time.monotonic() + SEARCH_SECONDS
    for suspect in [each for each in suspects if each.name not in pinned][:2]:
        if line := older_releases.ceiling(scene, suspect, deadline):
            yield from _pin(scene, suspect.ecosystem, suspect.name, line, "with which the step fails")


def _pin(scene: Scene, ecosystem: str, package: str, ceiling: str, why: str) -> Iterator[Repair]:
    if edit := older_releases.held_below(scene, ecosystem, package, ceiling):
        yield Repair(summary=f"Hold {package} below {ceiling}, {why}.", edits=(edit,))


def _is_pinned(scene: Scene, name: str) -> bool:
    found = (installs.naming(name).search(step.text) for step in scene.installs)
    return any(re.search("==|~=|<", each["versions"] or "") for each in found if each)


def _suspects(scene: Scene) -> list[Installed]:
    """The packages in the traceback, deepest first, then those that the page installs and the step uses."""
    by_name = {canonicalize_name(each.name): each for each in scene.walk.attempt.installed if not each.local}
    frames = [python or node for python, node in FRAME.findall(scene.output)][::-1]
    asked = [name for name in by_name if any(installs.naming(name).search(step.text) for step in scene.installs)]
    from_release = frames or refused_flag(scene) or refused_subcommand(scene) or scene.result.fault == "output"
    if not (from_release or CHANGED_API.search(scene.output)):
        return []
    names = dict.fromkeys(map(canonicalize_name, [*frames, *asked]))
    return [by_name[name] for name in names if name in by_name]
