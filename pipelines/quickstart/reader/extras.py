"""An extra that the page asks for and the package lacks. An installer only warns of it."""

import re
import shlex
from difflib import get_close_matches

from models.runbook import Step
from pipelines.quickstart.planning.installs import canonical
from pipelines.quickstart.reader.desk import Desk
from pipelines.quickstart.reader.waiting import Seen

WARNING = re.compile(
    r"(?:WARNING: |The package `)([\w.-]+)\S*(?: \S+)*? does not (?:provide the|have an) extra (?:named )?['`]([\w.-]+)"
)
OFFERED = "import sys, importlib.metadata as m; print(*m.metadata(sys.argv[1]).get_all('Provides-Extra', []))"
MISNAMED = re.compile(r"^Error: \S+ has no extra '([\w.-]+)'\. It has '([\w.-]+)'\.", re.MULTILINE)
ALIKE = 0.8


def review(desk: Desk, step: Step, seen: Seen) -> None:
    """With a like name on offer, the reader lacks what the page meant. Otherwise the package may now include it."""
    if seen.fault or seen.status or "[" not in step.text:
        return
    asked = re.findall(r"[\w-]+", canonical(" ".join(re.findall(r"\[([^\]]*)\]", step.text))))
    for package, extra in dict.fromkeys(WARNING.findall(seen.output)):
        if canonical(extra) not in asked:
            continue
        listed = desk.ask(f"$(__fr_python) -c {shlex.join([OFFERED, package])} 2>/dev/null").output.split()
        others = [name for name in listed if canonical(name) not in asked]
        if (like := get_close_matches(extra, others, 1, ALIKE)) and not step.fails:
            seen.fault = "exit"
            seen.output += f"\nError: {package} has no extra '{extra}'. It has '{like[0]}'."
        else:
            seen.notes.append(f"{package} has no extra '{extra}', so nothing was installed for it.")
