"""A baseline: the findings that a project knows of and accepts, one a line."""

import re
from pathlib import Path

from models.audit import Audit
from models.errors import BadInput
from pipelines import evidence

HEADER = "# Findings that `firstrun audit --baseline` accepts. Delete a line to have it count again.\n"
ENTRY = re.compile(r"(stale|decision)\s+(\S.*?)\s+(\S+)|(undocumented)\s+(\S+)", re.IGNORECASE)


def read(path: Path) -> frozenset[str]:
    from pipelines.sheets import read_text

    keys = set()
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if line := re.sub(r"(?:^|\s)#.*", "", line).strip():
            if not (entry := ENTRY.fullmatch(line)):
                raise BadInput(f"{path}:{number} is not a finding; write `stale PAGE NAME` or `undocumented NAME`.")
            kind, *rest = filter(None, entry.groups())
            keys.add(" ".join([kind.lower(), *rest]))
    return frozenset(keys)


def write(path: Path, audit: Audit) -> None:
    if path.exists():
        read(path)  # only a baseline may be overwritten
    evidence.write(path, HEADER + "".join(f"{key}\n" for key in sorted(audit.findings())))
