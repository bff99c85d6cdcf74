"""Set the files that a page shows in a folder beside those that are there.

Most listings come from the author's own folder, with its strays, or from another release of a tool. So a missing name
is the page's fault only if something explains each missing name as a mistake.
"""

import re
from difflib import SequenceMatcher
from pathlib import PurePosixPath

from pipelines.pages.shell_syntax import commands
from pipelines.quickstart.reader.comparing import MAX_LINES, SHORT, Difference
from pipelines.sandbox.shell.capture import LEFT_OUT

LISTERS = {"ls", "tree", "find"}
LONG_FORM = re.compile(r"[-dl][-rwxsStT]{9}\S*\s.*\s(\S+)")
NO_NAMES = re.compile(r"^total \S+$|^\d+ director.*|^\S+:$|(?:^|\s)(?:#|->|<-).*")
NAME = re.compile(r"\w[\w.+-]*")
# Left by an interpreter or by another system, or standing for a name of the reader's choice.
INCIDENTAL = re.compile(
    r"__pycache__|node_modules|v?env|.*\.(?:egg-info|pyc|exe|dll|dylib|so|pyd|bat|ps1)|your.*|.*(?:xxx|yyyy|\.\.).*",
    re.I,
)
SCRIPTS = (".py", ".js", ".mjs", ".cjs", ".ts", ".sh")
ALIKE = 0.6


def lists_files(command: str) -> bool:
    return any(words[0] in LISTERS for words in commands(command)[-1:])


def wrong_file(expect: str, actual: str, earlier: str) -> Difference | None:
    """`earlier` is the text of the steps before, with the names of the files that they saved."""
    if LEFT_OUT in actual:
        return None
    shown, listed = _names(expect), _names(actual)
    missing = [name for key, name in shown.items() if key not in listed]
    spare = [name for key, name in listed.items() if key not in shown][:MAX_LINES]
    sentences = []
    for name in missing[:MAX_LINES]:
        # A tool's names change with its release, and a number in one may be a version, a date or an id.
        fixed = len(shown) <= SHORT and not re.search(r"\d", name)
        alike = (other for other in spare if _alike(name, other, alone=len(shown) == len(listed) == 1))
        if instead := next((other for other in alike if fixed or _named(other, earlier)), None):
            sentences.append(f"The page shows the file {name}, but the folder has {instead}.")
        elif PurePosixPath(name).suffix and _named(name, earlier):
            sentences.append(f"The page shows the file {name}, but it is not there.")
        else:
            return None
    return Difference(True, sentences[0]) if sentences else None


def _names(listing: str) -> dict[str, str]:
    """Each visible name, under a key that forgives how packaging tools respell it."""
    words: list[str] = []
    for line in listing.splitlines():
        line = NO_NAMES.sub("", line.strip())
        words += long.groups() if (long := LONG_FORM.fullmatch(line)) else line.split()
    names = (PurePosixPath(word.strip("'\"*@,")).name for word in words)
    kept = (name for name in names if NAME.fullmatch(name) and not INCIDENTAL.fullmatch(name))
    return {name.lower().replace("-", "_"): name for name in kept}


def _alike(name: str, other: str, alone: bool) -> bool:
    first, second = PurePosixPath(name), PurePosixPath(other)
    # The page's own script is in the folder whatever the page meant to show.
    if alone and second.suffix not in SCRIPTS and bool(first.suffix) == bool(second.suffix):
        return True
    same_kind = bool(first.suffix) and first.suffix == second.suffix
    return same_kind or SequenceMatcher(None, first.stem, second.stem).ratio() >= ALIKE


def _named(name: str, text: str) -> bool:
    return bool(re.search(rf"(?<![\w.-]){re.escape(name)}(?![\w-]|\.\w)", text))
