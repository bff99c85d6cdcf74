"""Product commits on a page's topic that landed after its last edit. A hint, never proof that the page is wrong."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable

from models.audit import Evidence
from pipelines.audit import paths
from pipelines.audit.history import Commit
from pipelines.audit.knowledge import listed
from pipelines.audit.snapshot import Snapshot
from pipelines.audit.subjects import Subject

DAYS = 365
MAX_CITED, MAX_FILES = 5, 30
"""A commit to more files than `MAX_FILES` is about no one topic."""


class Topics:
    def __init__(
        self, snapshot: Snapshot, commits: Iterable[Commit], own: set[str], sort: Callable[[str], Subject]
    ) -> None:
        self._empty = {_singular(word) for word in listed("prose", "no_topic") | own}
        self._commits: dict[str, list[Commit]] = defaultdict(list)
        for commit in commits:
            code = [path for path, _, _ in commit.swaps if snapshot.roles[path] == "code"]
            if 0 < len(code) <= MAX_FILES and (subject := sort(commit.subject)).kind in ("feature", "breaking"):
                for word in self._words(commit.subject) & self._words(" ".join([subject.scope, *code])):
                    self._commits[word].append(commit)

    def _words(self, text: str) -> set[str]:
        return {_singular(word) for word in re.findall(r"[a-z][a-z0-9]{2,}", text.lower())} - self._empty

    def since(self, page: str, edit: Commit) -> list[Evidence]:
        """The commits with every word of the page's name in their subject, and one in their scope or files."""
        topic = self._words(paths.stem(page))
        candidates = {one.hash: one for word in sorted(topic) for one in self._commits.get(word, ())}.values()
        later = [one for one in candidates if one.time > edit.time and topic <= self._words(one.subject)]
        later.sort(key=lambda one: -one.time)
        return [
            Evidence.model_validate({"name": paths.stem(page), "line": 1, **one.cited()}) for one in later[:MAX_CITED]
        ]


def _singular(word: str) -> str:
    return word.removesuffix("s")
