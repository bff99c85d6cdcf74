"""What the project calls its packages and programs, to tell its names from other tools'."""

import re

from pipelines.audit.snapshot import Snapshot
from pipelines.audit.words import folded

NAMED = re.compile(r"""^ {0,4}"?name"? ?[=:] ?["']?(?:@[\w-]+/)?([\w-]+)""", re.MULTILINE)
SCRIPT = re.compile(
    r"""^[ \t"'\[]*([a-z][\w-]*) ?= ?["']?[\w.]+:[\w.]+["', \]]*$|console_scripts\W+([\w-]+) ?=""", re.MULTILINE
)
BINARIES = re.compile(r'"bin": ?\{([^}]*)\}')
FOLDER = re.compile(r"(?:^|/)(?:cmd|bin)/([\w-]+)(?:/|\.\w+$)|^(?:src/|lib/|python/)?(\w+)/__init__\.py$")


def own_names(snapshot: Snapshot) -> set[str]:
    """Each is folded."""
    names = {snapshot.repository.name.rpartition("/")[2].partition(".")[0]}
    for path, blob in snapshot.tree.items():
        if snapshot.roles[path] == "code" and (folder := FOLDER.search(path)):
            names.add(folder[1] or folder[2])
        elif snapshot.roles[path] == "manifest":
            names.update(_declared(snapshot, blob))
    return set(map(folded, names))


def _declared(snapshot: Snapshot, blob: str) -> tuple[str, ...]:
    def work_out() -> tuple[str, ...]:
        text = snapshot.text(blob).replace("\r", "")
        programs = (name for table in BINARIES.findall(text) for name in re.findall(r'"([\w-]+)":', table))
        module = re.findall(r"^module \S*?([\w-]+)(?:/v\d+)?$", text, re.MULTILINE)
        return (*NAMED.findall(text)[:1], *(one or other for one, other in SCRIPT.findall(text)), *programs, *module)

    return snapshot.memo.get(f"manifest {blob}", work_out)
