"""Which commands run tests, and which tests."""

import re
from typing import Literal

from pipelines.agents.shell.commands import PROGRAMS, Simple

IDLE = "idle"
RUNNERS, OPTIONS = PROGRAMS["tests"]["runners"], PROGRAMS["tests"]["options"]
TEST_TASK = re.compile(r"(?:.*[:_-])?tests?(?:[:_-].*)?|t")
PART_TASK = re.compile(r"tests?[:_-](?:integration|e2e|smoke)|(?:integration|e2e|smoke)[:_-]test")
TEST_SCRIPT = re.compile(r"(?:run[_-]?)?tests?(?:\.sh|\.py)?|test_\w+\.py|\w+_test\.py")
Breadth = Literal["whole", "folder", "picked"]


def runner_of(simple: Simple) -> str | None:
    """A runner's name, `other` for a task or script named for tests, IDLE for one that runs none, or None."""
    runner, rest = _started(simple)
    if runner and any(word.partition("=")[0] in OPTIONS["idle"] for word in rest):
        return IDLE
    return IDLE if runner == "go" and ("-c" in rest or "^$" in rest or "-run=^$" in rest) else runner


def breadth_of(simple: Simple) -> Breadth:
    runner, rest = _started(simple)
    # A task may add its arguments to targets of its own.
    picked: Breadth = "folder" if runner == "other" else "picked"
    targets, skip = [], False
    for word in rest:
        if word.partition("=")[0] in OPTIONS["narrow"]:
            return picked
        if not skip and not word.startswith("-"):
            targets.append(word.removeprefix("./").rstrip("/") or ".")
        skip = word in OPTIONS["valued"] and not (word == "-s" and runner == "pytest")
    named = [target for target in targets if target not in OPTIONS["everything"]]
    if runner == "other" and PART_TASK.search(" ".join(simple.argv)):
        return "folder"
    if runner == "go":
        return "whole" if "..." in targets or not named else "folder"
    if any(runner == "cargo" or "." in target.rpartition("/")[2] or "::" in target for target in named):
        return picked
    return "folder" if named or (runner == "cargo" and "-p" in rest) else "whole"


def includes(ran: Simple, named: Simple) -> bool:
    """Whether a command that ran is the one named, perhaps with more arguments that take no tests away."""
    return set(named.argv) - {"run"} <= set(ran.argv) and (not runner_of(ran) or breadth_of(ran) == breadth_of(named))


def _started(simple: Simple) -> tuple[str | None, list[str]]:
    """The runner, and the arguments that it was given."""
    argv = [word for word in simple.argv if not word.startswith("+")]
    if len(argv) > 1 and argv[0] in (*PROGRAMS["shells"], "python") and not argv[1].startswith("-"):
        argv = [argv[1].rpartition("/")[2], *argv[2:]]
    if not argv:
        return None, []
    if start := Simple([], argv).starts(RUNNERS):
        return RUNNERS[start], argv[len(start.split()) :]
    if argv[0] in PROGRAMS["task_runners"] and not {"install", "add", "i", "remove"}.intersection(argv[1:2]):
        for n, word in enumerate(argv[1:], 2):
            if word in RUNNERS or (TEST_TASK.fullmatch(word) and not word.startswith("-")):
                return RUNNERS.get(word, "other"), argv[n:]
    # A bare `test` is the shell's own.
    is_script = argv[0] != "test" or any(word.endswith("/test") for word in simple.words[:2])
    if is_script and TEST_SCRIPT.fullmatch(argv[0]):
        return "other", argv if "_test" in argv[0] or "test_" in argv[0] else argv[1:]
    return None, []
