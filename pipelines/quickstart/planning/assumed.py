"""The packages that a page with no install step takes for granted."""

import re
import sys
from collections import Counter

from models.route import Route
from pipelines.quickstart.planning import console, snippets
from pipelines.quickstart.planning.draft import Draft
from pipelines.quickstart.planning.installs import canonical, distribution, install_in
from pipelines.quickstart.planning.knowledge import words


def packages(draft: Draft, route: Route, titles: str, prose: str) -> tuple[str, ...]:
    commands = [step.text for step in draft.steps if step.language == "shell"]
    installs = [install for command in commands if (install := install_in(command))]
    if any(install.registry != "system" and set(install.packages) != {"pip"} for install in installs):
        return ()
    if any(re.search(r"git clone|setup\.py|\| *(sudo )?(ba)?sh\b", command) for command in commands):
        return ()
    used = _imported(draft) + [f"pypi:{name}" for name in map(console.program, commands) if _is_named(name, titles)]
    from_system = {part for install in installs for name in install.packages for part in (name, name.partition("-")[0])}
    used = [package for package in used if package.partition(":")[2] not in from_system]
    if route.package:
        name = canonical(route.package.partition(":")[2])
        if used or any(name in canonical(step.text) for step in draft.steps):
            return (route.package,)
    named = [package for package in used if _is_named(package.partition(":")[2], titles)]
    spoken = Counter(map(canonical, re.findall(r"[\w-]+", prose)))
    return tuple(sorted(named or used, key=lambda package: -spoken[canonical(package.partition(":")[2])])[:1])


def _is_named(name: str, titles: str) -> bool:
    return (
        name not in words("known") - {"flask", "pytest", "uvicorn", "tox"}
        and name.lower() in titles.lower().replace("`", " ").split()
    )


def _imported(draft: Draft) -> list[str]:
    found = []
    own = {part.partition(".")[0] for path in draft.files for part in path.split("/")}
    for step in draft.steps:
        if step.language not in snippets.LANGUAGES:
            continue
        for name in snippets.read(step.text, step.language).imports:
            if name in own or name.startswith((".", "node:", "/")) or f"{name}.py" in draft.mentioned:
                continue
            if step.language == "python" and name not in sys.stdlib_module_names:
                found.append(f"pypi:{distribution(name)}")
            elif step.language == "javascript" and name.partition("/")[0] not in words("node_modules"):
                found.append("npm:" + "/".join(name.split("/")[: 1 + name.startswith("@")]))
    return found
