"""What one simple command does to a checkout."""

import re
from typing import Literal, NamedTuple

from pipelines.agents.readers.base import place
from pipelines.agents.readers.codex import PATCHED
from pipelines.agents.shell import runners
from pipelines.agents.shell.commands import PROGRAMS, Simple

Role = Literal[
    "harmless", "tests", "edit", "remove", "format", "install", "checkout", "stash", "unstash", "commit", "push",
    "firstrun", "unknown",
]  # fmt: skip
DIFFED = re.compile(r"^\+\+\+ (?:b/)?(\S+)", re.M)
SCRIPT_WRITES = re.compile(r"\.write\w*\(|writeFile|appendFile|open\([^)\n]*,\s*(?:mode=)?['\"][wax]|\.dump\(")
QUOTED_PATH = re.compile(r"""['"]([\w./~-]+\.[A-Za-z]\w{0,5})['"]""")
LOOKS_ONLY = {"--check", "--diff", "-l", "-d", "--list-different", "--dry-run", "--version"}
# These make a commit and also move the checkout.
INTEGRATES = ("merge", "rebase", "cherry-pick", "revert", "am", "pull")


class Effect(NamedTuple):
    simple: Simple
    role: Role
    paths: tuple[str, ...]
    """The files that it is known to write."""


def effect_of(simple: Simple) -> Effect:
    role, paths = _role(simple) if simple.argv else ("harmless", [])
    written = [place(simple.folder, path) for path in (*paths, *simple.writes) if path]
    return Effect(simple, role, tuple(path for path in written if not path.startswith("/dev/")))


def git_arguments(argv: list[str]) -> list[str]:
    """From git's subcommand on."""
    at = 1
    while at < len(argv) and argv[at].startswith("-"):
        at += 2 if argv[at] in ("-C", "-c") else 1
    return argv[at:] if argv[:1] == ["git"] else []


def _operands(words: list[str]) -> list[str]:
    return [word for word in words if word and not word.startswith("-")]


def _role(simple: Simple) -> tuple[Role, list[str]]:
    name, *rest = simple.argv
    if name == "git":
        return _git(git_arguments(simple.argv) or [""], simple.stdin)
    if name == "firstrun":
        return "firstrun", []
    if runner := runners.runner_of(simple):
        return "harmless" if runner == runners.IDLE else "tests", []
    if written := _writer(name, rest, simple.stdin):
        return written
    if simple.starts(PROGRAMS["formatters"]) or "--fix" in rest:
        looks = LOOKS_ONLY.intersection(rest) and "-w" not in rest
        return ("harmless", []) if looks else ("format", [word for word in _operands(rest) if "." in word[1:]])
    if simple.starts(PROGRAMS["installers"]):
        return "install", []
    if simple.argv[:3] == ["gh", "pr", "checkout"]:
        return "checkout", []
    if simple.starts(PROGRAMS["harmless"]) and not {"-exec", "-delete"}.intersection(rest):
        return "harmless", []
    return _task(rest) if name in PROGRAMS["task_runners"] else "unknown", []


def _task(words: list[str]) -> Role:
    names = {word.partition(":")[0] for word in words}
    if names & {"fmt", "format"}:
        return "format"
    return "harmless" if names & {"lint", "typecheck", "check-types", "type-check"} else "unknown"


def _writer(name: str, rest: list[str], stdin: str) -> tuple[Role, list[str]] | None:
    operands = _operands(rest)
    if name in ("sed", "gsed", "perl") and any(re.match(r"-[a-zA-Z0]{0,3}i|--in-place", word) for word in rest):
        scripts = {rest[n + 1] for n, word in enumerate(rest[:-1]) if word in ("-e", "-pe")} or set(operands[:1])
        return "edit", [word for word in operands if word not in scripts and word != "{}"]
    if name in ("tee", "touch", "truncate", "sponge"):
        return "edit", operands
    if name in ("rm", "unlink"):
        return "remove", operands
    if name in ("cp", "mv", "ln", "install", "rsync") and len(operands) > 1:
        return "edit", _moved(operands, keeps=name != "mv")
    if name in ("apply_patch", "applypatch", "patch"):
        patch = "\n".join([stdin, *rest])
        return "edit", PATCHED.findall(patch) or DIFFED.findall(patch) or operands[: name == "patch"]
    if name in PROGRAMS["interpreters"] and SCRIPT_WRITES.search(script := "\n".join([stdin, *rest])):
        return "edit", QUOTED_PATH.findall(script)
    return None


def _moved(operands: list[str], keeps: bool) -> list[str]:
    *sources, target = operands
    into_folder = "." not in target.rstrip(".").rpartition("/")[2]
    inside = [f"{target}/{source.rpartition('/')[2]}" for source in sources] if into_folder else []
    return [target, *inside, *([] if keeps else sources)]


def _git(words: list[str], stdin: str) -> tuple[Role, list[str]]:
    command, *rest = words
    flags, operands = set(rest), _operands(rest)
    if flags & {"--dry-run", "--help", "--check"}:
        return "harmless", []
    if command in ("commit", "push"):
        return "commit" if command == "commit" else "push", []
    if command == "stash":
        stashing: dict[str, Role] = {"pop": "unstash", "apply": "unstash"}
        stashing |= dict.fromkeys(("list", "show", "drop", "clear"), "harmless")
        return stashing.get(rest[0] if rest else "", "stash"), []
    if command == "mv" and len(operands) > 1:
        return "edit", _moved(operands, keeps=False)
    if command in ("rm", "apply") and "--cached" not in flags:
        return "edit", operands if command == "rm" else DIFFED.findall(stdin)
    moves = {
        "checkout": not (flags & {"-b", "-B"} and len(operands) == 1),
        "switch": not (flags & {"-c", "-C"} and len(operands) == 1),
        "reset": bool(flags & {"--hard", "--merge", "--keep"}),
        "restore": "--staged" not in flags or "--worktree" in flags,
        "bisect": True,
    }
    return "checkout" if moves.get(command, command in INTEGRATES) else "harmless", []
