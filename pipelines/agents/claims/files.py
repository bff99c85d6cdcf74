"""What a file's name says about it."""

import re
from fnmatch import fnmatchcase
from typing import Literal

from pipelines.agents.tables import table

FILES = table("programs")["files"]
Sort = Literal["code", "settings", "prose"]
SORTS: dict[str, Sort] = {ending: sort for sort in ("code", "settings", "prose") for ending in FILES[sort]}
PATH = re.compile(r"[\w@~./\\\[\]:+$-]{1,300}")
FIRST_PAGE = re.compile(r"start|tutorial|readme|install", re.I)


def name_of(path: str) -> str:
    return path.rpartition("/")[2]


def ending_of(path: str) -> str:
    return name_of(path).rpartition(".")[2].lower() if "." in name_of(path) else ""


def sort_of(path: str) -> Sort | None:
    return "settings" if name_of(path).startswith("requirements") else SORTS.get(ending_of(path))


def named_file(word: str) -> str | None:
    """The file that a word of prose names, without its line numbers."""
    path = re.sub(r"(?::\d[\d:,-]*|#L\d.*)$", "", word.strip("(),.:;" if word[:1] != "." else "(),:;").rstrip("."))
    path = path.replace("\\", "/").removeprefix("./")
    name = name_of(path)
    if not PATH.fullmatch(path) or "://" in path or "..." in path or path.lower() in FILES["products"]:
        return None
    is_file = name in FILES["names"] or (ending_of(path) in SORTS and name.rpartition(".")[0] and name[-1].islower())
    return path if is_file else None


def is_same(named: str, path: str) -> bool:
    """Whether `named`, which may leave out folders or an ending, can be the file at `path`."""
    named, path = named.lower().lstrip("~").lstrip("./"), path.lower()
    name, actual = name_of(named).lstrip("."), name_of(path).lstrip(".")
    if name != actual and name != actual.rpartition(".")[0] and not ("*" in actual and fnmatchcase(name, actual)):
        return False
    folders = iter(folder.lstrip(".") for folder in path.split("/")[:-1])
    return all(folder.lstrip(".") in folders for folder in named.split("/")[:-1])
