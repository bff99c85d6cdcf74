"""What the package indexes held on a day. It is asked from a container, since resolving may run a package's code."""

import json
import re
import shlex
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import date, datetime
from importlib.resources import files

from packaging.requirements import InvalidRequirement, Requirement
from packaging.version import InvalidVersion, Version

from models.errors import Unreachable
from models.followups import Release
from models.runbook import Step
from pipelines.quickstart import blame
from pipelines.quickstart.planning.installs import installs_in
from pipelines.quickstart.signature import telling_lines
from pipelines.sandbox.container import Container

TOOLS = "/tmp/resolver"


class Registry:
    def __init__(self, container: Container) -> None:
        self._container = container
        self._ask(f"pip install -q --target {TOOLS} uv pypi-simple")

    def releases(self, ecosystem: str, name: str) -> list[Release]:
        """The stable releases that were not withdrawn, in the order of their versions."""
        script = files(__package__).joinpath("release_dates.py").read_text()
        python = f"PYTHONPATH={TOOLS} python -c {shlex.quote(script)}"
        listing = self._ask(f"{'npm view --json --' if ecosystem == 'npm' else python} {shlex.quote(name)} time")
        dated = json.loads(listing[listing.index("{") : listing.rindex("}") + 1]) if listing and "{" in listing else {}
        return sorted(_stable(dated), key=lambda release: Version(release.version))

    def resolve(self, requirements: Sequence[str], day: date) -> str | None:
        """Constraints that give pip the releases of the end of `day`. None if there were none that fit."""
        compile_ = f"{TOOLS}/bin/uv pip compile - -q --no-header --no-annotate --exclude-newer {cutoff(day)}"
        return self._ask(f"printf '%s\\n' {shlex.join(requirements)} | {compile_} -o /tmp/$$ >/dev/null && cat /tmp/$$")

    def _ask(self, script: str) -> str | None:
        done = self._container.run(["bash", "-c", script], timeout=180)
        if done.exit_code and (rule := blame.match(done.output)) and rule.class_ == "network":
            raise Unreachable(f"The package index cannot be reached: {telling_lines(done.output)}")
        return None if done.exit_code else done.output


def between(releases: Iterable[Release], low: str, high: str) -> list[Release]:
    """With both ends, each of which may be a pre-release."""
    return [each for each in releases if _order(low) <= _order(each.version) <= _order(high)]


def _order(version: str) -> Version:
    """On npm, whatever follows a hyphen marks a pre-release."""
    return Version(re.sub(r"-.*", ".dev0", version))


def cutoff(day: date) -> str:
    return f"{day}T23:59:59Z"


def requirements(steps: Iterable[Step]) -> list[str]:
    """What the steps ask pip and its kin for by name."""
    installs = (each for step in steps if step.language == "shell" for each in installs_in(step.text))
    return [word for each in installs if each.registry == "pypi" for word in each.asked if _is_release(word)]


def _is_release(word: str) -> bool:
    try:
        return not Requirement(word).url and not word.endswith((".whl", ".tar.gz", ".zip"))
    except InvalidRequirement:
        return False


def _stable(dated: dict[str, str]) -> Iterator[Release]:
    for version, released in dated.items():
        with suppress(InvalidVersion):
            if not Version(version).is_prerelease and "-" not in version:
                yield Release(version=version, released=datetime.fromisoformat(released))
