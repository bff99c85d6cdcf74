"""Suggest who should do a task: CODEOWNERS first, then whoever worked most on its files."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from models.audit import EVERYONE_ELSE
from pipelines.audit.preferences import Preferences
from pipelines.audit.snapshot import OWNERS_FILES, Snapshot
from pipelines.audit.team import Work, shares


class Owners:
    def __init__(self, snapshot: Snapshot, work: Work, wishes: Preferences) -> None:
        self.work, self.wishes = work, wishes
        file = next((path for path in OWNERS_FILES if path in snapshot.tree), None)
        self.rules = _rules(snapshot.text(snapshot.tree[file])) if file else []

    def suggest(self, paths: Sequence[str]) -> tuple[str, str] | None:
        """The owner and the reason."""
        for path in paths:
            # The last rule that matches wins, even one that names nobody.
            logins = next((logins for matches, logins in reversed(self.rules) if matches(path)), [])
            for login in logins:
                if not self.wishes.hides(login) and login.lower() not in self.work.hidden:
                    return login, f"CODEOWNERS lists them for {path}"
        areas = [self.work.area(path) for path in paths[:1]]
        nearby = [path for path in self.work.files if self.work.area(path) in areas]
        for files, where in ((paths, "its files"), (nearby, "its area"), (list(self.work.files), "the repository")):
            for person in shares(self.work.on(files), 1):
                if person.name != EVERYONE_ELSE:
                    return person.name, f"made {person.share:.0%} of the last 12 months' weighted changes to {where}"
        return None


def _rules(text: str) -> list[tuple[Callable[[str], bool], list[str]]]:
    from pathspec import GitIgnoreSpec

    rules: list[tuple[Callable[[str], bool], list[str]]] = []
    for line in text.splitlines():
        if words := line.partition("#")[0].split():
            logins = [word[1:] for word in words[1:] if word.startswith("@") and "@" not in word[1:]]
            # Unlike in gitignore, `docs/*` does not reach into the folders of docs.
            patterns = [words[0], f"!{words[0]}/*"] if words[0].endswith("/*") else words[:1]
            with suppress(ValueError):
                rules.append((GitIgnoreSpec.from_lines(patterns).match_file, logins))
    return rules
