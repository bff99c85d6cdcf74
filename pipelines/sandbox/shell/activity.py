"""What the processes of a terminal's command are doing, read from /proc."""

import re
from dataclasses import dataclass

from pipelines.sandbox.shell.control import Control

LOOK = """echo "${{since_{mark}:-0}}"
cat {folder}/session /proc/net/tcp /proc/net/tcp6 /proc/[0-9]*/stat 2>/dev/null
ls -l /proc/[0-9]*/fd /dev/null 2>/dev/null"""
LISTENER = re.compile(r"^ *\d+: \w+:(\w{4}) \w+:\w{4} 0A(?: +\S+){5} +(\d+)", re.MULTILINE)
STAT = re.compile(r"^(\d+) \(.*\) (\w) (\d+) \d+ (\d+)(?: \S+){7} (\d+) (\d+) (\d+) (\d+)", re.MULTILINE)
OPEN_FILES = re.compile(r"^/proc/(\d+)/fd:\n((?:.+\n)*)", re.MULTILINE)


@dataclass(frozen=True)
class Activity:
    processes: frozenset[int]
    ports: frozenset[int]
    """The ports that those processes listen on."""
    ticks: int
    """Hundredths of a second of processor time that they have used."""
    busy: bool
    """One of them is running, or waiting for a processor or the disk."""


def listening(control: Control) -> set[int]:
    """Every port that something listens on."""
    table = control.ask("cat /proc/net/tcp /proc/net/tcp6").output
    return {int(port, 16) for port, _ in LISTENER.findall(table)}


def has_strays(control: Control) -> bool:
    """Whether a process has outlived its parent, as a daemon does."""
    rows = STAT.findall(control.ask("cat /proc/[0-9]*/stat").output)
    return any(parent == "1" and state != "Z" and session not in ("0", "1") for _, state, parent, session, *_ in rows)


def beginning(mark: str) -> str:
    """The script that notes the newest process id, above which a process belongs to the terminal's next command."""
    return f"read -r _ _ _ _ since_{mark} </proc/loadavg"


def read(control: Control, folder: str, mark: str) -> Activity:
    text = control.ask(LOOK.format(folder=folder, mark=mark)).output
    since, session, *_ = text.split("\n", 2)
    mine: dict[int, tuple[str, int]] = {}
    for pid, state, parent, in_session, *ticks in sorted(STAT.findall(text), key=lambda row: int(row[0])):
        if state != "Z" and ((in_session == session and int(pid) > int(since)) or int(parent) in mine):
            mine[int(pid)] = (state, sum(map(int, ticks)))
    held = "".join(files for pid, files in OPEN_FILES.findall(text) if int(pid) in mine)
    return Activity(
        processes=frozenset(mine),
        ports=frozenset(int(port, 16) for port, inode in LISTENER.findall(text) if f"socket:[{inode}]" in held),
        ticks=sum(ticks for _, ticks in mine.values()),
        busy=any(state in "RD" for state, _ in mine.values()),
    )
