"""What a path in the audited repository is: a page, the product's code, or neither."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Literal

from pipelines.audit.knowledge import listed, pattern, table

Role = Literal["page", "other_page", "code", "other", "manifest", "test", "ignored"]
VERSION_FOLDER = re.compile(r"(.*?(?:^|/))v?(\d+(?:\.(?:\d+|x))*)/")
CURRENT_FOLDERS = ("latest/", "current/", "next/", "stable/", "main/")


def is_a(kind: str, path: str) -> bool:
    return bool(pattern("paths", kind).search(f"/{path}"))


@cache
def _languages() -> dict[str, str]:
    return {ending: name for name, endings in table("paths")["languages"].items() for ending in endings.split()}


def language(path: str) -> str:
    return _languages().get(path.rpartition(".")[2], "")


def stem(path: str) -> str:
    """The file's name without its ending, or its folder's where the name says nothing."""
    *folders, name = path.lower().split("/")
    name = name.partition(".")[0]
    return folders[-1] if folders and name in ("index", "_index", "readme", "__init__", "mod", "main") else name


def role(path: str) -> Role:
    ending = path.rpartition(".")[2].lower()
    if is_a("manifest", path):
        apart = path.count("/") > 2 or any(is_a(kind, path) for kind in ("foreign", "tests", "docs_folder"))
        return "ignored" if apart or ("/" in path and is_a("not_product", path)) else "manifest"
    # Django and its like keep reStructuredText in .txt files.
    page = ending in listed("paths", "page_endings") or (
        ending in ("txt", "inc")
        and path.startswith(("docs/", "doc/"))
        and "requirements" not in path
        and "/_" not in path
    )
    if ending in listed("paths", "other_page_endings") and is_a("docs_folder", path):
        return "ignored" if is_a("foreign", path) or about_the_past([path]) else "other_page"
    other = ending in listed("paths", "other_endings") or ("bin/" in path and is_a("script", path))
    if not (page or language(path) or other) or is_a("foreign", path):
        return "ignored"
    in_docs = is_a("docs_folder", path)
    if page:
        return "ignored" if is_a("not_a_page", path) or (is_a("tests", path) and not in_docs) else "page"
    if in_docs or is_a("not_product", path):
        return "ignored"
    if is_a("tests", path):
        return "test" if language(path) and not is_a("test_data", path) else "ignored"
    return "code" if language(path) else "other"


def skipped(pages: Iterable[str]) -> dict[str, str]:
    """The pages that are not about today's product, each with the reason."""
    pages = list(pages)
    return dict.fromkeys(_older_versions(pages), "a frozen version of the docs") | about_the_past(pages)


def about_the_past(pages: list[str]) -> dict[str, str]:
    rules = [(why, re.compile(rule, re.VERBOSE | re.IGNORECASE)) for why, rule in table("paths")["skipped"].items()]
    return {path: why for path in pages for why, rule in reversed(rules) if rule.search(f"/{path}")}


def _older_versions(pages: list[str]) -> list[str]:
    """Of `docs/v2/` and `docs/v3/`, the newer is the live one, unless `docs/latest/` or the like stands beside them."""
    found = {path: match for path in pages if (match := VERSION_FOLDER.match(path))}
    numbers = {path: [int(n) for n in re.findall(r"\d+", match[2])] for path, match in found.items()}
    older = []
    for parent in {match[1] for match in found.values()}:
        inside = [path for path in found if found[path][1] == parent]
        newest = max(numbers[path] for path in inside)
        current = tuple(parent + name for name in CURRENT_FOLDERS)
        copies = {parent + path[found[path].end() :] for path in inside if stem(path) != found[path][0].split("/")[-2]}
        superseded = any(path.startswith(current) for path in pages) or bool(copies.intersection(pages))
        older += [path for path in inside if superseded or numbers[path] < newest]
    return older
