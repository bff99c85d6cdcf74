"""The packages that a list, a requirements file, a pyproject.toml or a package.json names."""

import json
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement

from models.errors import BadInput
from pipelines import sheets

HEADINGS = ("package", "packages", "package_name", "name", "library", "dependency", "project", "target")
PIP_SYNTAX = re.compile(r"(?m)^\s*(?:-[-a-z]\S* |[\w.-]+\s*(?:\[.*\]|[<>=!~]=|[<>]\s*\d|@ |;\s*\w+_\w+ *[<>=!]))")
INCLUDE = re.compile(r"(?:-r|--requirement)[ =]*(\S+)")
NOT_FROM_NPM = re.compile(r"(?:workspace|file|link|portal|git\S*|https?):|[\w.-]*/")
NPM_NAME = re.compile(r"(?:@[\w.-]+/)?\w[\w.-]*", re.ASCII)


def in_file(path: Path, text: str) -> list[str]:
    try:
        if text.lstrip().startswith("{"):
            return list(_npm(json.loads(text)))
        if path.suffix.lower() == ".toml":
            return [typed(line, path.name) for line in tomllib.loads(text).get("project", {}).get("dependencies", ())]
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise BadInput(f"{path} cannot be read: {error}.") from None
    if PIP_SYNTAX.search(text) or re.search(r"(?i)requirements|constraints", path.stem):
        return list(_requirements(path, path.resolve().parent, set()))
    entries = sheets.items(path, HEADINGS)
    if path.suffix.lower() in (".csv", ".tsv") and 1 < len(dict(entries)) < len(entries):
        raise BadInput(f"{path} has several columns and none headed package; give that heading to the one to read.")
    return [typed(entry, f"{path}, line {number}") for number, entry in entries]


def typed(entry: str, place: str) -> str:
    """A bare name is one on PyPI, unless it has an npm scope."""
    entry = re.sub(r"^([`'\"])(.*)\1$", r"\2", entry.strip())
    registry, _, name = entry.partition(":")
    if registry.lower() not in ("pypi", "npm"):
        registry, name = "npm" if entry.startswith("@") else "pypi", entry
    if registry.lower() == "npm" and (found := NPM_NAME.fullmatch(re.sub(r"(?<=.)@[^/]*$", "", name.strip()))):
        return f"npm:{found[0]}"
    try:
        return f"pypi:{Requirement(name.strip()).name}"
    except InvalidRequirement:
        raise BadInput(f"{place}: {entry[:60]!r} is not a package; write NAME, pypi:NAME or npm:NAME.") from None


def _npm(manifest: dict[str, dict[str, str]]) -> Iterator[str]:
    for group in ("dependencies", "peerDependencies", "optionalDependencies", "devDependencies"):
        for name, wanted in (manifest.get(group) or {}).items():
            if not NOT_FROM_NPM.match(wanted) and not name.startswith("@types/"):
                yield typed(wanted if wanted.startswith("npm:") else f"npm:{name}", group)


def _requirements(path: Path, root: Path, seen: set[Path]) -> Iterator[str]:
    seen.add(path.resolve())
    for number, whole in enumerate(sheets.read_text(path).split("\n"), 1):
        line = re.sub(r"(?:^|\s)#.*|\s--hash.*|\\\s*$", "", whole).strip()
        if included := INCLUDE.fullmatch(line):
            other = (path.parent / included[1].replace("\\", "/")).resolve()
            if not other.is_relative_to(root):
                raise BadInput(f"{path}, line {number}: {included[1]} is outside its folder; name that file itself.")
            yield from () if other in seen else _requirements(other, root, seen)
        elif line and not re.match(r"[-./~]|.*://|.*\.(?:whl|zip|tar\.gz)$", line):
            yield typed(line, f"{path}, line {number}")
